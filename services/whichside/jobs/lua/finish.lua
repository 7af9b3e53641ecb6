-- KEYS[4]: the totals. KEYS[5]: the mark that Redis's file holds nothing deleted.
-- ARGV: lane entry, final state, fields and values. The first ending stands.
leave_lane(ARGV[1])
if not is_open(ARGV[1]) then return 0 end

redis.call('HSET', job, 'finished_at', now(), unpack(ARGV, 3))
local best_so_far = redis.call('HGET', job, 'best_so_far')
if best_so_far and ARGV[2] == 'cancelled' then redis.call('HSET', job, 'result', best_so_far) end
redis.call('HDEL', job, 'request', 'best_so_far')
redis.call('DEL', KEYS[5])
enter(ARGV[2])
local kind, retention_s = unpack(redis.call('HMGET', job, 'kind', 'retention_s'))
redis.call('HINCRBY', KEYS[4], kind .. ' ' .. ARGV[2], 1)
for _, key in ipairs({job, events}) do
  redis.call('PEXPIRE', key, math.ceil(retention_s * 1000))
end
return 1
