//! Runs a compiled template.

mod calls;
mod composition;
mod expression;
pub(crate) mod objects;
pub(crate) mod output;
mod statement;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ferrible_value::{Result, Text, Value};

use self::output::Output;
use crate::Templar;
use crate::file::Includes;
use crate::lazy::Owner;
use crate::syntax::trailing_newlines;
use crate::syntax::tree::{Block, Template};

/// One template being rendered, with all that it includes and imports.
pub(crate) struct Run<'a> {
    templar: &'a Templar<'a>,
    owner: Owner,
    /// Macros refer to these by position, so that a frame which holds its own macro makes no cycle.
    frames: Vec<Frame>,
    current: Option<usize>,
    /// Frames below this are kept when they end, because a macro has closed over them.
    pinned: usize,
    /// Variables that must stay the same throughout the run: the changeable and the random.
    held: Vec<(Text, Value)>,
    /// The most derived template's blocks come first.
    blocks: Vec<Arc<Block>>,
    /// The template that the current one extends.
    parent: Option<Arc<Template>>,
    includes: Option<&'a Includes<'a>>,
    marks_errors: bool,
}

struct Frame {
    locals: Vec<(Text, Value)>,
    outer: Outer,
}

/// Where names are looked for after a frame.
#[derive(Clone, Copy)]
enum Outer {
    Frame(usize),
    Variables,
    /// In a template that was imported without context.
    Nothing,
}

impl<'a> Run<'a> {
    pub fn new(templar: &'a Templar<'a>, mutates: bool) -> Run<'a> {
        static RUNS: AtomicU64 = AtomicU64::new(1);
        let owner = if mutates { Owner(RUNS.fetch_add(1, Relaxed)) } else { Owner::NOBODY };
        let (frames, held, blocks) = Default::default();
        Run {
            templar,
            owner,
            frames,
            current: None,
            pinned: 0,
            held,
            blocks,
            parent: None,
            includes: None,
            marks_errors: false,
        }
    }

    pub fn including_from(self, includes: &'a Includes<'a>) -> Run<'a> {
        Run { includes: Some(includes), ..self }
    }

    pub fn marking_errors(self, marks_errors: bool) -> Run<'a> {
        Run { marks_errors, ..self }
    }

    pub fn render(mut self, template: &Template) -> Result<Value> {
        let mut output = Output::default();
        self.run_template(template, &mut output)?;
        match output.into_value() {
            // The lexer drops the last newline, and `trim_blocks` may drop more.
            Value::Str(text) if trailing_newlines(&text) < template.trailing_newlines => {
                let missing = template.trailing_newlines - trailing_newlines(&text);
                Ok((text.to_string() + &template.syntax.newline_sequence.repeat(missing)).into())
            }
            value => Ok(value),
        }
    }

    fn here(&self) -> Outer {
        self.current.map_or(Outer::Variables, Outer::Frame)
    }

    fn in_frame<T>(&mut self, outer: Outer, work: impl FnOnce(&mut Self) -> T) -> T {
        let index = self.frames.len();
        self.frames.push(Frame { locals: Vec::new(), outer });
        let before = self.current.replace(index);
        let result = work(self);
        self.current = before;
        self.frames.truncate(index.max(self.pinned));
        result
    }

    /// The current frame. The outermost is made on demand, since most templates set nothing.
    fn frame(&mut self) -> usize {
        *self.current.get_or_insert_with(|| {
            self.frames.push(Frame { locals: Vec::new(), outer: Outer::Variables });
            self.frames.len() - 1
        })
    }

    fn close_over(&mut self) -> Outer {
        let frame = self.frame();
        self.pinned = self.pinned.max(frame + 1);
        Outer::Frame(frame)
    }

    fn bind(&mut self, name: &Text, value: Value) {
        let value = self.owner.adopt(value);
        let frame = self.frame();
        let locals = &mut self.frames[frame].locals;
        match locals.iter_mut().find(|(local, _)| local == name) {
            Some((_, slot)) => *slot = value,
            None => locals.push((name.clone(), value)),
        }
    }

    fn variable(&mut self, name: &Text) -> Result<Option<Value>> {
        let find =
            |values: &[(Text, Value)]| values.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone());
        let mut place = self.here();
        while let Outer::Frame(index) = place {
            let Some(frame) = self.frames.get(index) else { break };
            if let Some(local) = find(&frame.locals) {
                return Ok(Some(local));
            }
            place = frame.outer;
        }
        if matches!(place, Outer::Nothing) {
            return Ok(None);
        }
        if let Some(held) = find(&self.held) {
            return Ok(Some(held));
        }
        let volatile_calls = self.templar.volatile_calls();
        let Some(value) = self.templar.lazy_variable(name)? else { return Ok(None) };
        let value = self.owner.adopt(value);
        let is_changeable = self.owner != Owner::NOBODY && matches!(value, Value::Object(_));
        if is_changeable || volatile_calls != self.templar.volatile_calls() {
            self.held.push((name.clone(), value.clone()));
        }
        Ok(Some(value))
    }
}
