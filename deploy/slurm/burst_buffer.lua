-- Tenure's hooks for Slurm's burst_buffer/lua, from 22.05 on. `tenure slurm config --write` fills
-- in the settings. Later releases add arguments at the end, apart from slurm_bb_get_status.

local program = "/usr/bin/tenure"
local url = "http://127.0.0.1:8080"
local ca_file = ""
local token_file = "/etc/slurm/tenure.token"

local function quoted(word)
  return "'" .. tostring(word):gsub("'", "'\\''") .. "'"
end

-- With exec, the program ends when Slurm ends this script.
local function tenure(...)
  local words = { "exec", "env", quoted("TENURE_URL=" .. url), quoted("TENURE_CA_FILE=" .. ca_file),
    quoted(program), "slurm hook --token-file", quoted(token_file), "--" }
  for _, word in ipairs({ ... }) do
    words[#words + 1] = quoted(word)
  end
  local pipe = io.popen(table.concat(words, " ") .. " 2>&1")
  local output = pipe:read("*a")
  pipe:close()
  local answer, verdict = output:match("^(.*)\n(%a+)\n$")
  return verdict == "ok" and slurm.SUCCESS or slurm.ERROR, answer or output
end

function slurm_bb_pools()
  return tenure("pools")
end

function slurm_bb_job_process(script)
  local code, answer = tenure("check", script)
  return code, code == slurm.SUCCESS and "" or answer
end

function slurm_bb_setup(job, uid, gid, _, _, script)
  return tenure("setup", job, uid, gid, script)
end

function slurm_bb_data_in(job)
  return tenure("data_in", job)
end

-- From 24.05, Slurm asks whether staging that goes on in the background has ended. It has.
function slurm_bb_test_data_in()
  return slurm.SUCCESS
end

-- Slurm has rounded it up to whole disks already.
function slurm_bb_real_size()
  return slurm.SUCCESS
end

function slurm_bb_paths(job, _, path_file)
  local code, answer = tenure("paths", job)
  if code ~= slurm.SUCCESS then
    return code, answer
  end
  local file = assert(io.open(path_file, "a"))
  file:write(answer, "\n")
  file:close()
  return slurm.SUCCESS
end

function slurm_bb_pre_run(job)
  return tenure("pre_run", job)
end

function slurm_bb_post_run(job)
  return tenure("post_run", job)
end

function slurm_bb_data_out(job)
  return tenure("data_out", job)
end

function slurm_bb_test_data_out()
  return slurm.SUCCESS
end

function slurm_bb_job_teardown(job, _, hurry)
  return tenure("teardown", job, hurry)
end

-- From 23.02, a user id and a group id come first. Slurm shows only a success's text.
function slurm_bb_get_status(...)
  local words = { ... }
  local first = tonumber(words[1] or "") and tonumber(words[2] or "") and 3 or 1
  local _, answer = tenure("status", (table.unpack or unpack)(words, first))
  return slurm.SUCCESS, answer:gsub("\n*$", "\n", 1) .. ""
end
