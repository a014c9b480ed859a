//! The options that change trees.

use treelink::tree::Transform;

#[derive(clap::Args)]
#[command(next_help_heading = "Transforms, applied in this order")]
pub struct Transforms {
    /// Undo --binarize: remove phrases whose label holds `|<` or starts with `@`
    #[arg(long, alias = "unbinarise")]
    unbinarize: bool,
    /// Undo --collapse-unary
    #[arg(long)]
    expand_unary: bool,
    /// Strip function tags, indices and edge labels: NP-SBJ-1 becomes NP
    #[arg(long)]
    strip_functions: bool,
    /// Remove empty elements, and phrases that hold nothing else
    #[arg(long)]
    remove_empty: bool,
    /// Remove a bare outer bracket, ROOT, TOP, VROOT or S1 that has one child
    #[arg(long)]
    drop_root: bool,
    /// Merge unary chains of phrases: S over VP becomes S+VP
    #[arg(long)]
    collapse_unary: bool,
    /// Put each tree under a root, or rename its wrapper; --add-root= gives a bare bracket
    #[arg(long, value_name = "LABEL", num_args = 0..=1, require_equals = true, default_missing_value = "ROOT")]
    add_root: Option<String>,
    /// Give each phrase at most two children, adding phrases such as NP|<JJ-NN>
    #[arg(long, alias = "binarise")]
    binarize: bool,
    /// Number sentences and nodes afresh, as when joining files
    #[arg(long)]
    renumber: bool,
}

impl Transforms {
    pub fn list(&self) -> Vec<Transform> {
        let chosen = [
            self.unbinarize.then_some(Transform::Unbinarize),
            self.expand_unary.then_some(Transform::ExpandUnary),
            self.strip_functions.then_some(Transform::StripFunctions),
            self.remove_empty.then_some(Transform::RemoveEmpty),
            self.drop_root.then_some(Transform::DropRoot),
            self.collapse_unary.then_some(Transform::CollapseUnary),
            self.add_root.clone().map(Transform::AddRoot),
            self.binarize.then_some(Transform::Binarize),
            self.renumber.then_some(Transform::Renumber),
        ];
        chosen.into_iter().flatten().collect()
    }
}
