from ansible.module_utils.basic import AnsibleModule

from ..module_utils.moved import answer

if __name__ == "__main__":
    AnsibleModule({}).exit_json(answer=answer)
