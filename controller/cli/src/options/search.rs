//! Where the commands that run no playbook look for modules.

use ferrible_playbook::find::Finder;

use super::{ModulePath, PlaybookDir};
use crate::App;
use crate::launch::native_names;

#[derive(clap::Args, Clone, Default)]
pub struct ModuleSearch {
    #[command(flatten)]
    module_path: ModulePath,
    #[command(flatten)]
    playbook_dir: PlaybookDir,
}

impl ModuleSearch {
    /// It searches as a playbook in the current folder would.
    pub fn finder(&self, app: &App) -> Finder {
        let finder = Finder::new(app.config.clone(), native_names());
        self.module_path.folders().iter().for_each(|folder| finder.add_module_folder(folder));
        finder.add_playbook_folder(&self.playbook_dir.or_current(&app.config));
        finder
    }
}
