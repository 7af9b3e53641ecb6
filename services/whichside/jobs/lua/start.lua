-- ARGV: lane entry, the most tries, the fields to return. A try is counted before it runs, since
-- one that kills its worker cannot be counted after.
if not is_open(ARGV[1]) then
  leave_lane(ARGV[1])
  return nil
end
local is_allowed = tonumber(redis.call('HGET', job, 'tries')) < tonumber(ARGV[2])
if is_allowed then
  redis.call('HINCRBY', job, 'tries', 1)
  redis.call('HSET', job, 'started_at', now())
  enter('running')
end
return {is_allowed, redis.call('HMGET', job, unpack(ARGV, 3))}
