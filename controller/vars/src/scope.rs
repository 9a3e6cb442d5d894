use std::collections::HashSet;
use std::sync::Arc;

use ferrible_inventory::HostId;
use ferrible_value::{Map, Result, Text, Value};

use crate::hostvars::HostVars;
use crate::{Definition, Layer, Layers, Level, Store};

/// The variables of one host, in one task or none, at one moment.
#[derive(Clone)]
pub struct Scope {
    store: Arc<Store>,
    host: Option<HostId>,
    name: Option<Text>,
    from_inventory: Arc<[Layer]>,
    /// `None` under `hostvars`, which knows no play.
    layers: Option<Arc<Layers>>,
}

impl Scope {
    /// What a play's own keywords see: no host.
    pub fn of_play(store: Arc<Store>, layers: Arc<Layers>) -> Scope {
        Scope { store, host: None, name: None, from_inventory: Arc::default(), layers: Some(layers) }
    }

    /// Fails when one of the host's vars files does not load.
    pub fn of_host(store: Arc<Store>, host: HostId, layers: Option<Arc<Layers>>) -> Result<Scope> {
        let name = store.inventory().host(host).name.clone();
        let from_inventory = store.sources.layers(Some(host), &name)?;
        Ok(Scope { store, host: Some(host), name: Some(name), from_inventory, layers })
    }

    /// The same task's variables, for the host that it is delegated to. That host need not be in the inventory.
    pub fn of_delegate(&self, name: &Text) -> Result<Scope> {
        let host = self.store.inventory().host_id(name);
        let from_inventory = self.store.sources.layers(host, name)?;
        Ok(Scope { host, name: Some(name.clone()), from_inventory, ..self.clone() })
    }

    #[must_use]
    pub fn with_layers(&self, layers: Arc<Layers>) -> Scope {
        Scope { layers: Some(layers), ..self.clone() }
    }

    /// Changes are this scope's alone.
    pub fn store_mut(&mut self) -> &mut Store {
        Arc::make_mut(&mut self.store)
    }

    pub fn host(&self) -> Option<HostId> {
        self.host
    }

    pub fn layers(&self) -> Option<&Arc<Layers>> {
        self.layers.as_ref()
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Strongest first.
    fn stack(&self) -> impl Iterator<Item = (Level, &Map)> {
        fn strongest_first(layers: &[Layer]) -> impl Iterator<Item = (Level, &Map)> {
            layers.iter().rev().map(|layer| (layer.level, &layer.vars))
        }
        let task =
            |weakest, limit| strongest_first(self.layers.as_ref().map_or(&[], |all| all.between(weakest, limit)));
        let state = self.store.hosts.get(self.host);
        task(Level::Magic, None)
            .chain([(Level::Magic, &self.store.globals), (Level::ExtraVars, &self.store.extra)])
            .chain(task(Level::Params, Some(Level::Magic)))
            .chain([(Level::SetFact, &state.assigned), (Level::IncludeVars, &state.included)])
            .chain(task(Level::PlayVars, Some(Level::Params)))
            .chain([(Level::Facts, &state.injected)])
            .chain(strongest_first(&self.from_inventory))
            .chain(task(Level::RoleDefaults, Some(Level::PlayVars)))
    }

    fn stacked(&self, name: &str) -> Option<Value> {
        let mut values = self.stack().filter_map(|(_, vars)| vars.get(name));
        let strongest = values.next()?;
        let (true, Value::Map(strongest)) = (self.store.merges, strongest) else { return Some(strongest.clone()) };
        let weaker: Vec<_> = values.map_while(Value::as_map).collect();
        let mut merged = Map::new();
        weaker.into_iter().rev().chain([strongest]).for_each(|map| merged.merge(map));
        Some(merged.into())
    }

    /// Every definition of a variable, strongest first.
    pub fn definitions(&self, name: &str) -> Result<Vec<Definition>> {
        let defined = |level, subject: Option<&Text>, vars: &Map| {
            let (key, value) = vars.get_key_value(name)?;
            Some(Definition { level, subject: subject.cloned(), origin: key.origin(), value: value.clone() })
        };
        let mut from_inventory = Vec::new();
        if let Some(host_name) = &self.name {
            self.store.sources.visit(self.host, host_name, true, &mut |level, subject, vars| {
                from_inventory.extend(defined(level, Some(subject), &vars));
            })?;
        }
        let above = self.stack().filter(|(level, _)| *level >= Level::Facts);
        let below = self.stack().filter(|(level, _)| *level == Level::RoleDefaults);
        let mut all: Vec<_> = above.filter_map(|(level, vars)| defined(level, None, vars)).collect();
        all.extend(from_inventory.into_iter().rev());
        all.extend(below.filter_map(|(level, vars)| defined(level, None, vars)));
        Ok(all)
    }
}

impl ferrible_template::Scope for Scope {
    fn select_hosts(&self, patterns: &[Text]) -> Result<Vec<Text>> {
        let inventory = self.store.inventory();
        // A pattern that matches nothing is no error here, whatever `host_pattern_mismatch` says.
        let hosts = inventory.select_all_of(patterns.iter().map(Text::as_str)).unwrap_or_default();
        Ok(hosts.into_iter().map(|host| inventory.host(host).name.clone()).collect())
    }

    fn get(&self, name: &str) -> Option<Value> {
        match name {
            "groups" => Some(self.store.inventory().groups()),
            "hostvars" => Some(Value::Object(Arc::new(HostVars(self.store.clone())))),
            "ansible_facts" if self.name.is_some() => {
                let above_facts =
                    self.stack().take_while(|(level, _)| *level > Level::Facts).find_map(|(_, vars)| vars.get(name));
                Some(above_facts.unwrap_or_else(|| self.store.hosts.get(self.host).namespaced.clone().into()))
            }
            _ => self.stacked(name),
        }
    }

    fn names(&self) -> Vec<Text> {
        let maps: Vec<_> = self.stack().collect();
        let stacked = maps.iter().rev().flat_map(|(_, vars)| vars.keys()).filter_map(Value::as_text).cloned();
        let computed = [("ansible_facts", self.name.is_some()), ("groups", true), ("hostvars", self.layers.is_some())];
        let computed = computed.into_iter().filter(|(_, present)| *present).map(|(name, _)| name.into());
        let mut seen = HashSet::new();
        stacked.chain(computed).filter(|name| seen.insert(name.clone())).collect()
    }
}
