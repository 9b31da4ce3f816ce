//! Makes a sweep go on with the columns that its table has, so that no row has a gap where the
//! others have a value.

use super::{SETUP, THIS_VERSION};
use crate::lab::Selection;
use crate::lab::requested::Requested;
use crate::lab::sweep::Plan;

impl Plan {
    /// Takes over the columns of a stored table. It is an error to ask for one that this version's
    /// rows in that table lack, since only running them again could give it.
    pub(crate) fn adopt_columns(&mut self, table: &str) -> Result<(), String> {
        let known = self.protocol.result_names(&self.scene, Requested::ALL);
        let headers = table.lines().filter(|line| line.trim_end().ends_with(SETUP));
        let names = headers.flat_map(|line| line.split(',')).map(|name| name.trim().to_owned());
        let stored: Vec<_> = names.filter(|name| known.contains(name)).collect();
        let has_own_rows = table.contains(&format!(",{THIS_VERSION},{}", self.setup));
        if has_own_rows && !stored.is_empty() {
            let protocol = &self.protocol;
            let has_chosen = !protocol.columns.is_empty();
            let asked = match &protocol.plotted {
                _ if has_chosen => self.results.clone(),
                plotted if plotted.is_empty() => Vec::new(),
                plotted => Selection::of_known(&self.results, plotted).names,
            };
            if let Some(lacking) = asked.iter().find(|name| !stored.contains(name)) {
                return Err(format!("its runs did not record `{lacking}`"));
            }
            if has_chosen && stored.iter().any(|name| !asked.contains(name)) {
                let warning =
                    "the table keeps the columns that it has; for fewer, choose a new --out";
                self.warnings.push(warning.into());
            }
            self.protocol.columns = stored;
        } else if stored.iter().any(|name| !self.results.contains(name)) {
            self.protocol.columns = [self.results.clone(), stored].concat();
        }
        let chosen = self.protocol.result_columns(&self.scene);
        self.results = chosen.map_err(|error| error.to_string())?.names;
        Ok(())
    }
}
