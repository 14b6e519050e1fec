-- Tenure's check of #DW lines at submission. Slurm's plugin has no default pool, and gives no reason
-- when it refuses one. `tenure slurm config --write` fills in the settings.

local program = "/usr/bin/tenure"
local url = "http://127.0.0.1:8080"
local ca_file = ""
local token_file = "/etc/slurm/tenure.token"

local function quoted(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

local function check(script)
  local path = os.tmpname()
  local file = assert(io.open(path, "w"))
  file:write(script)
  file:close()
  local pipe = io.popen(table.concat({ "exec", "env", quoted("TENURE_URL=" .. url),
    quoted("TENURE_CA_FILE=" .. ca_file), quoted(program), "slurm hook --token-file",
    quoted(token_file), "-- check", quoted(path), "2>&1" }, " "))
  local output = pipe:read("*a")
  pipe:close()
  os.remove(path)
  local answer, verdict = output:match("^(.*)\n(%a+)\n$")
  return verdict == "ok", answer or output
end

-- A site that has a job_submit.lua of its own calls this from its slurm_job_submit.
function tenure_job_submit(job)
  local script = job.script
  if not script or not script:find("\n%s*#[Dd][Ww]") then
    return slurm.SUCCESS
  end
  local accepted, answer = check(script)
  if not accepted then
    slurm.log_user("%s", answer)
    return slurm.ERROR
  end
  local default_pool, notes = answer:match("^([^\n]*)\n(.*)$")
  if notes ~= "" then
    slurm.log_user("%s", notes)
  end
  if default_pool ~= "" then
    job.script = script:gsub("(\n#DW%s+jobdw)", "%1 pool=" .. default_pool, 1)
  end
  return slurm.SUCCESS
end

function slurm_job_submit(job)
  return tenure_job_submit(job)
end

function slurm_job_modify()
  return slurm.SUCCESS
end
