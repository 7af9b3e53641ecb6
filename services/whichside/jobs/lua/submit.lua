-- KEYS[4]: the owner's list. ARGV: id, the lane's limit, seconds to stay listed, fields and values.
if redis.call('EXISTS', job) == 1 then return 'known' end
if redis.call('XLEN', lane) >= tonumber(ARGV[2]) then return 'full' end

local entry = redis.call('XADD', lane, '*', 'job', ARGV[1])
redis.call('HSET', job, 'entry', entry, unpack(ARGV, 4))
enter('queued')
if KEYS[4] then
  local created_at = redis.call('HGET', job, 'created_at')
  redis.call('ZADD', KEYS[4], created_at, ARGV[1])
  redis.call('ZREMRANGEBYSCORE', KEYS[4], '-inf', created_at - ARGV[3])
end
return 'new'
