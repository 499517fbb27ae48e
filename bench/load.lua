-- For wrk. With a file of request bodies and a number, it posts them in turn with %d counting on from that number.
function init(arguments)
  if not arguments[1] then return end
  local bodies, n = {}, tonumber(arguments[2])
  for line in io.lines(arguments[1]) do bodies[#bodies + 1] = line end
  function request()
    n = n + 1
    return wrk.format("POST", nil, nil, bodies[n % #bodies + 1]:format(n))
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  print(summary.requests, failed, summary.duration, latency:percentile(99))
end
