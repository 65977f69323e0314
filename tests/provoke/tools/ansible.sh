#!/usr/bin/env bash
# Ansible, against the local host.
# shellcheck disable=SC2016 source-path=SCRIPTDIR source=lib.sh
. "$(dirname "$0")/lib.sh"

# play TASK...: runs these tasks, each in YAML's flow style.
play() {
  put p.yml "- hosts: localhost" "  gather_facts: no" "  tasks:" "${@/#/  - }"
  ansible-playbook p.yml
}
export -f play
export PYTHONWARNINGS=ignore ANSIBLE_ASYNC_DIR=/srv/async ANSIBLE_REMOTE_TMP=/srv/tmp

provoke ansible-variable 'put p.yml "- {hosts: localhost, gather_facts: no, tasks: [debug: {msg: \"{{ tier }}\"}]}"; ansible-playbook p.yml' 'ansible-playbook -e tier=a p.yml'
provoke ansible-module 'put p.yml "- {hosts: localhost, tasks: [community.docker.docker_image: {}]}"; ansible-playbook p.yml'
provoke ansible-unreachable 'ansible -i 127.0.0.1, all -m ping'
healthy ansible-ignored 'put p.yml "- {hosts: localhost, gather_facts: no, tasks: [{command: ls /opt/none, ignore_errors: yes}, ping: ]}"; ansible-playbook -v p.yml'
provoke ansible-fail 'play "fail: {msg: The disk is too small}"'
provoke ansible-assert 'play "assert: {that: 1 == 2, fail_msg: The disk is too small}"'
provoke ansible-command 'play "command: cat /opt/none"'
provoke ansible-exit 'play "shell: echo no; exit 3"'
provoke ansible-loop 'play "{command: \"ls {{ item }}\", loop: [/opt/none]}"'
provoke ansible-failed-when 'play "{command: id, failed_when: true}"'
provoke ansible-until 'play "{command: id, register: r, until: r.rc == 1, retries: 1, delay: 0}"'
provoke ansible-no-log 'play "{command: \"false\", no_log: true}"'
provoke ansible-timeout 'play "{command: sleep 5, timeout: 1}"' 'play "{command: sleep 2, timeout: 9}"'
provoke ansible-async 'play "{command: sleep 9, async: 2, poll: 1}"' 'play "{command: sleep 2, async: 9, poll: 1}"'
provoke ansible-no-argument 'play "command: \"\""'
provoke ansible-role-form 'put p.yml "- {hosts: localhost, roles: [{a: b}]}"; ansible-playbook p.yml'
provoke ansible-no-hosts 'put p.yml "- {tasks: []}"; ansible-playbook p.yml'
provoke ansible-import-variable 'play "import_tasks: \"{{ tier }}.yml\""'
provoke ansible-limit 'put p.yml "- {hosts: all}"; ansible-playbook -i a, -l b p.yml'
provoke ansible-group 'play "user: {name: shop, group: none-such}"'
provoke ansible-file 'play "lineinfile: {path: /opt/none, line: a}"'
provoke ansible-copy 'play "copy: {content: a, dest: /opt/none/a}"'
provoke ansible-link 'put a a; play "file: {src: /etc/hosts, dest: /srv/app/a, state: link}"' 'rm a; ansible-playbook p.yml'
provoke ansible-directory 'put a a; play "file: {path: a, state: directory}"'
provoke ansible-mode 'put a a; play "file: {path: a, mode: rw}"'
provoke ansible-validate 'play "copy: {content: a, dest: a, validate: false %s}"'
provoke ansible-unarchive 'put a.tgz a; play "unarchive: {src: a.tgz, dest: .}"'
provoke ansible-uri 'mock; play "uri: {url: \"http://localhost:8080/503\"}"'
provoke ansible-uri-refused 'play "uri: {url: \"http://localhost:8080/\"}"'
provoke ansible-download 'mock; play "get_url: {url: \"http://localhost:8080/404\", dest: a}"'
provoke ansible-checksum 'mock; play "get_url: {url: \"http://localhost:8080/\", dest: /srv/app/a, checksum: \"md5:$(md5sum </dev/null | cut -c-32)\"}"'
provoke ansible-git-changes 'git init -q o; put o/a a; git -C o add a; git -C o -c user.name=a -c user.email=a@example.com commit -qm a; git clone -q o c; put c/a b; play "git: {repo: /srv/app/o, dest: c}"' 'play "git: {repo: /srv/app/o, dest: c, force: true}"'
provoke ansible-git-folder 'git init -q o; put c/a b; play "git: {repo: /srv/app/o, dest: c}"'
provoke ansible-service 'play "service: {name: none-such, state: started}"'
provoke ansible-wait 'play "wait_for: {port: 8080, timeout: 1}"'
provoke ansible-filter 'play "debug: {msg: \"{{ 1 | none_such }}\"}"'
provoke ansible-from-json 'play "debug: {msg: \"{{ [] | join | from_json }}\"}"'
provoke ansible-lookup 'play "debug: {msg: \"{{ lookup(\\\"file\\\", \\\"none\\\") }}\"}"'
provoke ansible-arguments 'put roles/r/meta/argument_specs.yml "argument_specs: {main: {options: {tier: {required: true}}}}"; play "include_role: {name: r}"'
provoke ansible-become-user 'play "{command: id, become: true, become_method: su, become_user: none-such}"'
provoke ansible-ad-hoc 'ansible localhost -a "ls /opt/none"'
provoke ansible-ad-hoc-module 'ansible localhost -m fail'
provoke ansible-module-crash 'put library/m.py "#!/usr/bin/python3" "raise SystemExit(\"broken\")"; play "m:"'
provoke ansible-interrupt 'put p.yml "- {hosts: localhost, tasks: [command: sleep 20]}"; timeout -s INT 6 ansible-playbook p.yml'
provoke ansible-log-file 'ANSIBLE_LOG_PATH=a.log play "{command: \"ls {{ item }}\", loop: [/opt/none]}" >/dev/null; cat a.log; false'
provoke ansible-after-ignored 'play "{command: python3 -c \"import shop\", ignore_errors: yes}" "shell: exit 3"'
provoke ansible-after-rescue 'play "{block: [command: python3 -c \"import shop\"], rescue: [ping: ]}" "command: cat /opt/none"'
healthy ansible-rescued 'play "{block: [command: python3 -c \"import shop\"], rescue: [ping: ]}"'
healthy ansible-tolerated 'ANSIBLE_VERBOSITY=3 play "{command: python3 -c \"import shop\", failed_when: false}"'
