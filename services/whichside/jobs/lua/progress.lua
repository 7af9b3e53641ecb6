-- ARGV: lane entry, 'progress' or 'best_so_far', and that as JSON.
if is_open(ARGV[1]) then
  redis.call('HSET', job, ARGV[2], ARGV[3])
  announce(ARGV[2], ARGV[3])
end
