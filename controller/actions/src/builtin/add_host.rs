use ferrible_inventory::parse_address;
use ferrible_sdk::Args;
use ferrible_value::{Map, Result, Text, Value, map};

use crate::{Builtin, Context, Effect, Reach, Step};

const NAME: [&str; 3] = ["name", "hostname", "host"];
const GROUPS: [&str; 3] = ["groupname", "groups", "group"];

/// Add a host to the inventory, for the rest of the run.
///
/// Every other option becomes a variable of the host.
#[derive(Args)]
#[args(supports_check_mode)]
#[expect(dead_code, reason = "any name is an option, so these are declared for the documentation alone")]
struct AddHost {
    /// The host's name or address, with `:PORT` if need be.
    #[arg(aliases = ["host", "hostname"])]
    name: String,
    /// The groups to put it in.
    #[arg(aliases = ["group", "groupname"])]
    groups: Option<Vec<String>>,
}

pub(super) fn action() -> Builtin {
    Builtin::with_options::<AddHost>("add_host", Reach::Controller, run).first_host_only()
}

fn run(context: &Context) -> Result<Step> {
    let Some(written) = context.arg(&NAME).map(Value::to_string) else {
        return Ok(Step::failed("name, host or hostname needs to be provided"));
    };
    let (name, port) = parse_address(&written).map_or((Text::from(&written), None), |(name, port)| (name.into(), port));
    let groups: Vec<Text> = match context.arg(&GROUPS) {
        None => Vec::new(),
        Some(Value::Str(list)) => {
            list.split(',').map(str::trim).filter(|group| !group.is_empty()).map(Text::from).collect()
        }
        Some(Value::List(list)) => list.iter().map(|group| group.to_string().trim().into()).collect(),
        Some(_) => return Ok(Step::failed("Groups must be specified as a list.")),
    };
    let is_variable = |key: &Value| !NAME.iter().chain(&GROUPS).any(|option| key == option);
    let mut vars: Map = context.args.iter().filter(|(key, _)| is_variable(key)).collect();
    if let Some(port) = port {
        vars.insert("ansible_ssh_port", port);
    }
    let described =
        map! { "host_name" => &name, "groups" => groups.iter().collect::<Value>(), "host_vars" => vars.clone() };
    let inventory = context.engine.inventory();
    let is_there = inventory.host_id(&name).is_some_and(|host| {
        let (known, member_of) = (inventory.host(host), inventory.group_names(host));
        !known.implicit
            && vars.iter().all(|(key, value)| known.vars.get(key) == Some(value))
            && groups.iter().all(|group| group == "all" || member_of.as_items().contains(&group.into()))
    });
    context.effect(Effect::AddHost { name, groups, vars });
    Ok(Step::Done(map! { "changed" => !is_there, "add_host" => described }))
}
