# The actions that shape a play. The loader and the engine carry them out, so no module describes them.
# Each entry has the form that the SDK gives a module's description.
- name: import_playbook
  short_description: Put another playbook's plays in this place
  description: ["It stands among plays, and not among tasks. It takes `vars`, `tags` and `when`."]
  examples: "- import_playbook: web.yml"
  spec: {supports_check_mode: true}

- name: import_tasks
  short_description: Put a file's tasks in this place, when the playbook is read
  description: ["Its keywords pass to every task in the file. It can't loop, nor use a host's variables in the file's name."]
  examples: "- import_tasks: setup.yml"
  spec:
    supports_check_mode: true
    options:
      file: &file {type: str, description: "The file, which may also be given as the task's free-form text."}

- name: include_tasks
  short_description: Run a file's tasks, chosen when the task is reached
  description: ["Its own keywords, such as `tags` and `when`, apply to the include alone."]
  examples: '- include_tasks: "{{ ansible_facts.os_family }}.yml"'
  spec:
    supports_check_mode: true
    options:
      file: *file
      apply: &apply {type: dict, description: Keywords for the included tasks.}

- name: import_role
  short_description: Put a role's tasks in this place, when the playbook is read
  description: [Its keywords pass to every task of the role.]
  examples: "- import_role: {name: web}"
  spec:
    supports_check_mode: true
    options: &role
      name: {type: str, required: true, aliases: [role], description: The role.}
      tasks_from: {type: str, default: main, description: The file to read from the role's `tasks` folder.}
      vars_from: {type: str, default: main, description: The file to read from its `vars` folder.}
      defaults_from: {type: str, default: main, description: The file to read from its `defaults` folder.}
      handlers_from: {type: str, default: main, description: The file to read from its `handlers` folder.}
      allow_duplicates: {type: bool, default: true, description: Run the role even if it has run with the same parameters.}
      rolespec_validate: {type: bool, default: true, description: Check the role's variables against its argument spec.}
      public: {type: bool, default: true, description: "Whether the rest of the play sees the role's defaults and variables. `private_role_vars` turns the default off."}

- name: include_role
  short_description: Run a role, chosen when the task is reached
  description: ["Its own keywords, such as `tags` and `when`, apply to the include alone."]
  examples: '- include_role: {name: "{{ flavour }}", tasks_from: install}'
  spec:
    supports_check_mode: true
    options:
      <<: *role
      apply: *apply
      public: {type: bool, default: false, description: Whether later tasks see the role's defaults and variables.}
      rescuable: {type: bool, default: true, description: "Whether a role that can't be found fails the task, rather than stops the run."}

- name: meta
  short_description: Act on the run itself
  description:
    - "`flush_handlers` runs the handlers that have been notified."
    - "`end_host`, `end_role`, `end_batch` and `end_play` stop that much, without a failure."
    - "`clear_facts` forgets a host's facts, and `clear_host_errors` that hosts have failed."
    - "`refresh_inventory` reads the inventory again, `reset_connection` logs in again, and `noop` does nothing."
  examples: "- meta: flush_handlers"
  spec: {supports_check_mode: true}
