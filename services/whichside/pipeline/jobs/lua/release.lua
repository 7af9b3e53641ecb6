-- ARGV: lane entry. Gives a try back: the job runs again when its lease lapses.
if is_open(ARGV[1]) and redis.call('HGET', job, 'state') == 'running' then
  redis.call('HINCRBY', job, 'tries', -1)
  enter('queued')
end
