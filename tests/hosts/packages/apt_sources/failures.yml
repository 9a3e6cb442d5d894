- hosts: all
  become: true
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: A source that can't be fetched
      apt_repository: {repo: "deb file:/nowhere ./", filename: broken, update_cache_retries: 1, update_cache_retry_max_delay: 0}
    - file: {path: /etc/apt/sources.list.d/broken.list, state: absent}
      changed_when: false
    - name: A refresh fails while a server can't be reached
      apt: {update_cache: true, update_cache_retries: 1, update_cache_retry_max_delay: 0}
    - apt_key: {data: not a key}
    - deb822_repository: {name: keyless, uris: "http://127.0.0.1:9", suites: a, signed_by: "file:///nowhere"}
