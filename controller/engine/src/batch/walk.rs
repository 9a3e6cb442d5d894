//! Blocks, rescues and roles.

use std::pin::Pin;
use std::sync::Arc;

use ferrible_inventory::HostId;
use ferrible_playbook::model::{Block, Role, Step};
use ferrible_value::Result;

use super::{Batch, Standing};

/// What lies around a task.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// A failure here leads to a `rescue`.
    pub(super) rescuable: bool,
    /// The handler that is running, by its position.
    pub(super) handler: Option<usize>,
}

/// Steps nest, so this future has to be boxed.
type Walk<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

impl Batch<'_> {
    pub(super) fn steps<'a>(&'a self, steps: &'a [Step], hosts: &'a [HostId], place: Place) -> Walk<'a> {
        Box::pin(async move {
            for step in steps {
                let hosts = self.roster.with(hosts, Standing::Going);
                match step {
                    _ if hosts.is_empty() => break,
                    Step::Task(task) if self.is_before_start(task) => {}
                    Step::Task(task) => self.task(task, hosts, place).await?,
                    Step::Block(block) => self.block(block, &hosts, place).await?,
                    Step::Role(role, steps) => self.role(role, steps, hosts, place).await?,
                }
            }
            Ok(())
        })
    }

    async fn block(&self, block: &Block, hosts: &[HostId], place: Place) -> Result<()> {
        let rescues = !block.rescue.is_empty();
        self.steps(&block.body, hosts, Place { rescuable: place.rescuable || rescues, ..place }).await?;
        let failing = self.roster.with(hosts, Standing::Failing);
        if rescues && !failing.is_empty() {
            self.roster.set(&failing, Standing::Going);
            self.roster.set_left(&failing, false);
            self.forget_layers();
            self.steps(&block.rescue, &failing, place).await?;
        }
        if block.always.is_empty() {
            return Ok(());
        }
        self.even_if_failing(hosts, self.steps(&block.always, hosts, place)).await
    }

    /// Lets failing hosts take part in `work`, after which they are failing again.
    pub(super) async fn even_if_failing(&self, hosts: &[HostId], work: impl Future<Output = Result<()>>) -> Result<()> {
        if self.ending.get().aborted {
            return Ok(());
        }
        let failing = self.roster.with(hosts, Standing::Failing);
        self.roster.set(&failing, Standing::Going);
        work.await?;
        let still_failing: Vec<_> = failing.into_iter().filter(|host| !self.roster.is_pardoned(*host)).collect();
        self.roster.set(&still_failing, Standing::Failing);
        Ok(())
    }

    async fn role(&self, role: &Arc<Role>, steps: &[Step], mut hosts: Vec<HostId>, place: Place) -> Result<()> {
        hosts.retain(|host| role.allow_duplicates || !self.roster.has_completed(*host, role.identity));
        self.steps(steps, &hosts, place).await?;
        self.roster.set(&self.roster.with(&hosts, Standing::LeavingRole), Standing::Going);
        self.roster.complete_role(&self.roster.with(&hosts, Standing::Going), role.identity);
        Ok(())
    }
}
