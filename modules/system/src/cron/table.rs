//! A crontab's lines, and the jobs and variables among them.

/// The comment that names the job on the next line. It is the same as Ansible's, so both can manage one table.
const MARKER: &str = "#Ansible: ";

pub struct Table {
    lines: Vec<String>,
}

/// Where a new variable goes.
pub enum Place<'a> {
    Top,
    After(&'a str),
    Before(&'a str),
}

impl Table {
    pub fn parse(text: &str) -> Self {
        Self { lines: text.lines().map(str::to_owned).collect() }
    }

    pub fn render(&self) -> String {
        let text = self.lines.join("\n");
        if text.is_empty() { text } else { format!("{}\n", text.trim_end_matches(['\r', '\n'])) }
    }

    pub fn is_blank(&self) -> bool {
        self.lines.iter().all(|line| line.trim().is_empty())
    }

    pub fn job_names(&self) -> Vec<&str> {
        self.lines.iter().filter_map(|line| line.strip_prefix(MARKER)).collect()
    }

    pub fn variable_names(&self) -> Vec<&str> {
        let assigns =
            |line: &&String| line.split(char::is_whitespace).next().is_some_and(|word| word.rfind('=') > Some(0));
        self.lines.iter().filter(assigns).filter_map(|line| line.split('=').next()).collect()
    }

    /// Makes `line` the job called `name`. Returns whether that changed anything.
    pub fn set_job(&mut self, name: &str, line: &str) -> bool {
        let marker = format!("{MARKER}{name}");
        let markers = self.positions(|candidate| candidate == marker);
        let Some(&first) = markers.first() else {
            self.adopt_or_add(marker, line);
            return true;
        };
        if self.lines.get(first + 1).is_some_and(|current| current == line) {
            return false;
        }
        for at in markers.into_iter().rev() {
            self.lines.splice(at + 1..self.lines.len().min(at + 2), [line.to_owned()]);
        }
        true
    }

    /// A line that is already the job, but has no name, is given one rather than added a second time.
    fn adopt_or_add(&mut self, marker: String, line: &str) {
        let above = |at: usize| at.checked_sub(1).and_then(|above| self.lines[above].strip_prefix(MARKER));
        let unnamed = self
            .positions(|candidate| candidate == line)
            .into_iter()
            .find(|&at| matches!(above(at), None | Some("None")));
        match unnamed {
            Some(at) if above(at).is_some() => self.lines[at - 1] = marker,
            Some(at) => self.lines.insert(at, marker),
            None => self.lines.extend([marker, line.to_owned()]),
        }
    }

    pub fn remove_job(&mut self, name: &str) -> bool {
        let markers = self.positions(|line| line.strip_prefix(MARKER) == Some(name));
        for &at in markers.iter().rev() {
            self.lines.drain(at..self.lines.len().min(at + 2));
        }
        !markers.is_empty()
    }

    /// Gives the variable `name` a value. Fails with the name of a neighbour that isn't there.
    pub fn set_variable<'a>(&mut self, name: &str, value: &str, place: Place<'a>) -> Result<bool, &'a str> {
        let line = format!("{name}=\"{value}\"");
        let existing = self.assignments(name);
        if let Some(&first) = existing.first() {
            let differs = self.lines[first] != line;
            existing.into_iter().filter(|_| differs).for_each(|at| self.lines[at].clone_from(&line));
            return Ok(differs);
        }
        let at = match place {
            Place::Top => 0,
            Place::After(other) => self.assignments(other).first().ok_or(other)? + 1,
            Place::Before(other) => *self.assignments(other).first().ok_or(other)?,
        };
        self.lines.insert(at, line);
        Ok(true)
    }

    pub fn remove_variable(&mut self, name: &str) -> bool {
        let count = self.lines.len();
        self.lines.retain(|line| !assigns_to(line, name));
        self.lines.len() != count
    }

    fn assignments(&self, name: &str) -> Vec<usize> {
        self.positions(|line| assigns_to(line, name))
    }

    fn positions(&self, wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.lines.len()).filter(|&at| wanted(&self.lines[at])).collect()
    }
}

fn assigns_to(line: &str, name: &str) -> bool {
    line.strip_prefix(name).is_some_and(|rest| rest.starts_with('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_without_a_name_is_adopted() {
        let mut table = Table::parse("@daily a\n#Ansible: None\n@daily b\n");
        assert!(table.set_job("one", "@daily a") && table.set_job("two", "@daily b"));
        assert!(!table.set_job("one", "@daily a"));
        assert_eq!(table.render(), "#Ansible: one\n@daily a\n#Ansible: two\n@daily b\n");
    }

    #[test]
    fn a_name_on_the_last_line_gets_its_job() {
        let mut table = Table::parse("#Ansible: one");
        assert!(table.set_job("one", "@daily a"));
        assert_eq!(table.render(), "#Ansible: one\n@daily a\n");
        assert!(table.remove_job("one") && table.is_blank());
    }

    #[test]
    fn variables_go_beside_their_neighbours() {
        let mut table = Table::parse("A=1\n@daily x=1\n");
        assert_eq!(table.set_variable("B", "2", Place::After("A")), Ok(true));
        assert_eq!(table.set_variable("C", "3", Place::Before("Z")), Err("Z"));
        assert_eq!(table.variable_names(), ["A", "B"]);
    }
}
