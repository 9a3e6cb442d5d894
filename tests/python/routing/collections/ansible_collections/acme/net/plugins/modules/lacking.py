from ansible.module_utils.basic import AnsibleModule

from ..module_utils.nowhere import answer

if __name__ == "__main__":
    AnsibleModule({}).exit_json(answer=answer)
