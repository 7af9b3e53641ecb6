-- ARGV: lane entry, progress as JSON.
if is_open(ARGV[1]) then
  redis.call('HSET', job, 'progress', ARGV[2])
  announce('progress', ARGV[2])
end
