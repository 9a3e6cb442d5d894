//! Variables and groups worked out from what earlier sources said of each host.

use ferrible_config::settings;
use ferrible_template::{Environment, Templar};
use ferrible_value::{Error, Map, Result, Text, Value};

use super::templated::{extra_vars, flag, mapping};
use crate::groups::safe_name;
use crate::{Context, Entity, GroupId, HostId, Inventory, VarsFolders};

struct Constructor<'a> {
    options: &'a Map,
    environment: Environment,
    extra_vars: Map,
    folders: Vec<VarsFolders>,
    /// Whether an expression that fails is an error, or just doesn't apply to that host.
    strict: bool,
}

pub(super) fn read(options: &Map, inventory: &mut Inventory, context: &Context) -> Result<()> {
    let uses_folders = flag(options, "use_vars_plugins", false);
    let constructor = Constructor {
        options,
        environment: Environment::new(context.config.clone(), context.loader.clone()),
        extra_vars: extra_vars(options, context.config.get(&settings::INVENTORY_USE_EXTRA_VARS), context),
        folders: if uses_folders { inventory.vars_folders(context.loader, context.config) } else { Vec::new() },
        strict: flag(options, "strict", false),
    };
    inventory.hosts().collect::<Vec<_>>().into_iter().try_for_each(|host| constructor.host(inventory, host))
}

impl Constructor<'_> {
    fn host(&self, inventory: &mut Inventory, host: HostId) -> Result<()> {
        let name = inventory.host(host).name.clone();
        let mut variables = self.variables(inventory, host)?;
        for (key, expression) in &mapping(self.options, "compose")? {
            let value = self.evaluate(&variables, expression);
            if let Some(value) = self.tolerate(value, || format!("Could not set {key} for host {name}"))? {
                inventory.set_host_var(host, key, value);
            }
        }
        variables = self.variables(inventory, host)?;
        for (group, condition) in &mapping(self.options, "groups")? {
            let holds = Templar::new(&self.environment, &variables).condition(condition);
            if self.tolerate(holds, || format!("Could not add host {name} to group {group}"))? == Some(true) {
                let group = inventory.add_group(&safe_name(&group.to_text()))?;
                inventory.add_member(group, host);
            }
        }
        for keyed in self.options.get("keyed_groups").map_or(&[][..], Value::as_items) {
            let invalid = || Error::parse("Invalid keyed group entry, it must be a dictionary.").at(keyed.origin());
            let keyed = keyed.as_map().ok_or_else(invalid)?;
            self.keyed(inventory, host, keyed, &variables).map_err(|error| error.at(keyed.origin()))?;
        }
        Ok(())
    }

    fn variables(&self, inventory: &Inventory, host: HostId) -> Result<Map> {
        let groups = inventory.groups_of(host);
        let groups = || std::iter::once(&GroupId::ALL).chain(groups.iter()).map(|group| inventory.group(*group));
        let mut layers: Vec<_> = groups().map(|group| group.vars.clone()).collect();
        for folders in &self.folders {
            for group in groups() {
                layers.extend(folders.merged(Entity::Group, &group.name)?);
            }
        }
        layers.extend([inventory.host(host).vars.clone(), inventory.magic_vars(host)]);
        for folders in &self.folders {
            layers.extend(folders.merged(Entity::Host, &inventory.host(host).name)?);
        }
        let mut all = Map::new();
        for layer in layers.iter().chain([&self.extra_vars]) {
            if inventory.merges_hashes { all.merge(layer) } else { all.update(layer) }
        }
        Ok(all)
    }

    fn evaluate(&self, variables: &Map, expression: &Value) -> Result<Value> {
        match expression {
            Value::Str(expression) => Templar::new(&self.environment, variables).evaluate(expression),
            constant => Ok(constant.clone()),
        }
    }

    fn tolerate<T>(&self, result: Result<T>, what: impl FnOnce() -> String) -> Result<Option<T>> {
        if self.strict { result.map(Some).map_err(|error| error.context(what())) } else { Ok(result.ok()) }
    }

    fn keyed(&self, inventory: &mut Inventory, host: HostId, keyed: &Map, variables: &Map) -> Result<()> {
        let name = inventory.host(host).name.clone();
        let option = |key: &str| keyed.get(key).filter(|value| !value.is_none());
        let (default, trailing) = (option("default_value").map(Value::to_text), option("trailing_separator"));
        if default.is_some() && trailing.is_some() {
            return Err(Error::parse(
                "parameters are mutually exclusive for keyed groups: default_value|trailing_separator",
            ));
        }
        let expression = option("key").ok_or_else(|| Error::parse("A keyed group must have a key."))?;
        let what = || format!("Could not generate group for host {name} from {expression} entry");
        let Some(key) = self.tolerate(self.evaluate(variables, expression), what)? else { return Ok(()) };

        let separator = option("separator").map_or_else(|| "_".into(), Value::to_text);
        let is_blank = |value: &Value| value.is_none() || *value == "";
        let or_default = |value: &Value| default.clone().filter(|_| is_blank(value)).unwrap_or_else(|| value.to_text());
        let entry = |(key, value): (&Value, &Value)| match trailing.and_then(Value::to_bool) {
            Some(false) if is_blank(value) => key.to_text(),
            _ => format!("{key}{separator}{}", or_default(value)).into(),
        };
        let endings: Vec<Text> = match &key {
            Value::List(items) => items.iter().map(or_default).collect(),
            Value::Map(entries) => entries.iter().map(entry).collect(),
            _ if is_blank(&key) && default.is_some() => vec![or_default(&key)],
            _ if !key.is_truthy() && self.strict => {
                return Err(Error::parse(format_args!(
                    "No key or key resulted empty for {expression} in host {name}, invalid entry"
                )));
            }
            _ if !key.is_truthy() => return Ok(()),
            Value::Str(text) => vec![text.clone()],
            other => {
                let expected = "Invalid group name format, expected a string or a list of them or dictionary";
                return Err(Error::parse(format_args!("{expected}, got: {}", other.type_name())));
            }
        };

        let parent = Templar::new(&self.environment, variables).render(option("parent_group").unwrap_or(&Value::None));
        let what = || format!("Could not generate parent group for host {name}");
        let Some(parent) = self.tolerate(parent, what)? else { return Ok(()) };
        let prefix = match option("prefix").map(Value::to_text).unwrap_or_default() {
            prefix if prefix.is_empty() && !flag(self.options, "leading_separator", true) => String::new(),
            prefix => format!("{prefix}{separator}"),
        };
        for ending in endings {
            let group = inventory.add_group(&safe_name(&format!("{prefix}{ending}")))?;
            inventory.add_member(group, host);
            if parent.is_truthy() && !matches!(parent, Value::Omit) {
                let parent = inventory.add_group(&safe_name(&parent.to_text()))?;
                inventory.add_child(parent, group)?;
            }
        }
        Ok(())
    }
}
