-- Put before every script.
local job, events, lane = KEYS[1], KEYS[2], KEYS[3]

local function now()
  local time = redis.call('TIME')
  return string.format('%d.%06d', time[1], time[2])
end

local function announce(name, data)
  redis.call('XADD', events, 'MAXLEN', '~', 1000, '*', 'event', name, 'data', data)
end

-- A job that nobody owns announces only its end, which is all that its client waits for.
local function enter(state)
  redis.call('HSET', job, 'state', state)
  local owner, finished_at = unpack(redis.call('HMGET', job, 'owner', 'finished_at'))
  if finished_at or owner ~= 'nobody' then
    announce('state', '{"state":"' .. state .. '"}')
  end
end

-- Whether the job that this lane entry was made for has yet to end.
local function is_open(entry)
  local stored = redis.call('HMGET', job, 'entry', 'finished_at')
  return stored[1] == entry and not stored[2]
end

local function leave_lane(entry)
  redis.call('XACK', lane, 'workers', entry)
  redis.call('XDEL', lane, entry)
end
