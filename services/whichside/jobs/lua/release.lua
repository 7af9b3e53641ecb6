-- ARGV: lane entry, tries to give back. The job runs again when its lease lapses.
if is_open(ARGV[1]) and redis.call('HGET', job, 'state') == 'running' then
  redis.call('HINCRBY', job, 'tries', 0 - ARGV[2])
  enter('queued')
end
