//! `include`, `import`, `extends` and blocks.

use std::sync::Arc;

use ferrible_value::{Error, ErrorKind, Map, Result, Text, Value};

use super::objects::{BlockReference, Blocks, Module};
use super::output::Output;
use super::{Outer, Run};
use crate::file::Includes;
use crate::lazy::downcast;
use crate::syntax::tree::{Expr, Template};

impl Run<'_> {
    /// Runs a template and then the ones that it extends, in the current frame.
    pub(super) fn run_template(&mut self, template: &Template, output: &mut Output) -> Result<()> {
        if !template.blocks.is_empty() {
            self.blocks.extend(template.blocks.iter().cloned());
            self.bind(&"self".into(), Value::Object(Arc::new(Blocks)));
        }
        self.execute(&template.body, output)?;
        match self.parent.take() {
            Some(parent) => self.templar.nested(|| self.run_template(&parent, output)),
            None => Ok(()),
        }
    }

    pub(super) fn is_muted(&self) -> bool {
        self.parent.is_some()
    }

    /// Macros and `set` blocks give their text even in a template that extends another.
    pub(super) fn unmuted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let parent = self.parent.take();
        let result = work(self);
        self.parent = parent;
        result
    }

    pub(super) fn extend(&mut self, name: &Expr) -> Result<()> {
        let parent = self.load(name)?;
        self.parent.replace(parent).map_or(Ok(()), |_| Err(Error::new("extended multiple times")))
    }

    /// Level 0 is the most derived template's version of the block, and each `super()` goes one further.
    pub(super) fn run_block(&mut self, name: &Text, level: usize, output: &mut Output) -> Result<()> {
        let Some(block) = self.blocks.iter().filter(|block| block.name == *name).nth(level).cloned() else {
            return Err(Error::undefined(format_args!("there is no parent block called '{name}'.")));
        };
        if block.required && level == 0 {
            return Err(Error::new(format_args!("Required block '{name}' not found")));
        }
        let run_body = |run: &mut Self| {
            run.bind(&"super".into(), Value::Object(Arc::new(BlockReference { name: name.clone(), level: level + 1 })));
            run.execute(&block.body, output).map(drop)
        };
        self.templar.nested(|| self.in_frame(self.here(), run_body))
    }

    pub(super) fn include(
        &mut self,
        name: &Expr,
        optional: bool,
        with_context: bool,
        output: &mut Output,
    ) -> Result<()> {
        match self.load(name) {
            Ok(template) => self.run_apart(&template, with_context, output).map(drop),
            Err(error) if optional && error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub(super) fn import(&mut self, name: &Expr, with_context: bool) -> Result<Value> {
        let template = self.load(name)?;
        let mut output = Output::default();
        let exported = self.run_apart(&template, with_context, &mut output)?;
        Ok(Value::Object(Arc::new(Module { exported, output: output.into_value() })))
    }

    pub(super) fn import_names(&mut self, module: &Expr, names: &[(Text, Text)]) -> Result<()> {
        let module = self.evaluate(module)?;
        for (name, alias) in names {
            let found = downcast::<Module>(&module).and_then(|module| module.exported.get(name).cloned());
            let missing = || Error::undefined(format_args!("the template does not export the requested name '{name}'"));
            self.bind(alias, found.unwrap_or_else(|| Value::Undefined(missing())));
        }
        Ok(())
    }

    /// Runs a template with a frame and blocks of its own, and gives the names that it set.
    fn run_apart(&mut self, template: &Template, with_context: bool, output: &mut Output) -> Result<Map> {
        let blocks = std::mem::take(&mut self.blocks);
        let outer = if with_context { self.here() } else { Outer::Nothing };
        let run_whole = |run: &mut Self| {
            run.run_template(template, output)?;
            let frame = run.frame();
            Ok(run.frames[frame].locals.iter().filter(|(name, _)| !name.starts_with('_')).cloned().collect())
        };
        let exported = self.templar.nested(|| self.unmuted(|run| run.in_frame(outer, run_whole)));
        self.blocks = blocks;
        exported
    }

    /// The template with this name, or the first that exists of several.
    fn load(&mut self, name: &Expr) -> Result<Arc<Template>> {
        let names = self.templar.resolve(&self.evaluate(name)?)?;
        match self.includes {
            Some(includes) => includes.load(self.templar, names.as_items()),
            None => Includes::for_inline().load(self.templar, names.as_items()),
        }
    }
}
