//! The most general templates that reproduce a phrase pair.
//!
//! A word that the dictionary translates rightly keeps only its category. A tag that differs from
//! the dictionary's is copied from a neighbour, or is written out. Whatever is overwritten or
//! dropped must be there for the template to apply, so that no other meaning is lost.

use super::{Closed, Corpus, MAX_PATTERN, Morphology, Phrase};
use crate::corpus::Key;
use crate::template::{
    Form, Inflection, Item, Lemma, Restriction, Slot, Tags, Template, Value, Word, category,
};

/// Proposes templates.
#[derive(Debug)]
pub struct Generaliser<'a> {
    corpus: &'a Corpus,
    morphology: &'a Morphology,
    closed: [Closed; 2],
}

/// A template that is being made for a phrase.
struct Draft<'a> {
    morphology: &'a Morphology,
    words: &'a [Word],
    /// The slot that agreement is copied from.
    donor: Option<usize>,
    template: Template,
}

impl<'a> Generaliser<'a> {
    /// Finds the closed categories of both sides.
    pub fn new(corpus: &'a Corpus, morphology: &'a Morphology) -> Self {
        let source = Closed::find(corpus.words().map(|word| &word.source));
        let closed = [source, Closed::find(corpus.target_forms())];
        tracing::info!(source = ?closed[0].names(corpus), target = ?closed[1].names(corpus), "closed");
        Self { corpus, morphology, closed }
    }

    /// Those that copy from none of its words, and from each in turn.
    pub fn templates(&self, phrase: &Phrase<'_>) -> Vec<Template> {
        let Some(lemmas) = self.lemmas(phrase) else { return Vec::new() };
        let donors = [None].into_iter().chain((0..phrase.words.len()).map(Some));
        let mut templates: Vec<_> =
            donors.map(|donor| self.draft(phrase, &lemmas, donor)).collect();
        let narrower = templates.iter().filter_map(|each| self.narrower(each, phrase.words));
        templates.extend(narrower.collect::<Vec<_>>());
        templates.sort_unstable();
        templates.dedup();
        templates
    }

    /// `template` for words that agree in the source wherever it makes them agree in the target,
    /// since an adjective that does not may belong to another noun; or for words whose value the
    /// dictionary leaves open.
    fn narrower(&self, template: &Template, words: &[Word]) -> Option<Template> {
        let mut narrower = template.clone();
        for item in
            template.items.iter().filter(|item| matches!(item.inflection, Inflection::Kept(_)))
        {
            for &value in item.values() {
                let (Value::Copy { slot, attribute }, Some(own)) = (value, item.slot()) else {
                    continue;
                };
                let given = &words[own].translation.tags;
                let old = given[self.morphology.attributes.position(attribute, given)?];
                let values = self.morphology.inflecting(category(given), attribute);
                let restriction = match self.morphology.unusable(category(given)).contains(&old) {
                    true => Restriction::Any([old][..].into()),
                    false => Restriction::Agrees(slot, values.into()),
                };
                if restriction.holds(words, own) {
                    narrower.slots[own].restrict(restriction);
                }
            }
        }
        (narrower != *template).then_some(narrower)
    }

    /// Whether all that `template` does is to copy values that the dictionary leaves open.
    pub fn only_fills_in(&self, template: &Template) -> bool {
        let Template { slots, items } = template;
        let is_open = |slot: &Slot, attribute| {
            let unusable = self.morphology.unusable(category(&slot.tags)).iter();
            let mut open =
                unusable.filter(|&&tag| self.morphology.attributes.of(tag) == Some(attribute));
            open.any(|&tag| slot.restrictions.contains(&Restriction::Any([tag][..].into())))
        };
        let fills_in = |(at, (item, slot)): (usize, (&Item, _))| {
            let is_copy = |value: &Value| matches!(*value, Value::Copy { attribute, .. } if is_open(slot, attribute));
            *item
                == Item {
                    inflection: Inflection::Kept(item.values().into()),
                    ..Item::unchanged(at)
                }
                && item.values().iter().all(is_copy)
        };
        slots.len() == items.len()
            && context(template) == 0
            && items.iter().zip(slots).enumerate().all(fills_in)
    }

    fn sounds_alike(&self, a: &Form, b: &Form) -> bool {
        let surface = |form| self.morphology.surface(form, None);
        surface(a) == surface(b) && surface(a).1
    }

    /// Where each target lemma comes from. `None` if the phrase pair chooses other content words
    /// than the dictionary, which is no business of structural transfer.
    fn lemmas(&self, phrase: &Phrase<'_>) -> Option<Vec<Lemma>> {
        let mut is_free = vec![true; phrase.words.len()];
        let translated = phrase.target.iter().enumerate().map(|(index, word)| {
            let is_source = |&slot: &usize| {
                let (ours, theirs) = (&phrase.words[slot].translation, &word.form);
                let is_same =
                    ours.lemma == theirs.lemma && category(&ours.tags) == category(&theirs.tags);
                (is_same || self.sounds_alike(ours, theirs)) && std::mem::take(&mut is_free[slot])
            };
            phrase.linked(index).find(is_source)
        });
        let translated: Vec<_> = translated.collect();
        let dropped = || phrase.words.iter().zip(&is_free).filter(|(_, is_free)| **is_free);
        let new = || phrase.target.iter().zip(&translated).filter(|(_, slot)| slot.is_none());
        let (dropped, new) = (
            Vec::from_iter(dropped().map(|(word, _)| &word.source)),
            Vec::from_iter(new().map(|(word, _)| &word.form)),
        );
        let open = |forms: &[&Form], side: usize| {
            forms.iter().filter(|form| !self.closed[side].contains(form)).count()
        };
        // An open word may come or go only as an auxiliary, which changes another's inflection.
        let has_auxiliary = phrase.target.iter().zip(&translated).any(|(word, slot)| {
            slot.is_some_and(|slot| {
                phrase.words[slot].translation.tags.len() != word.form.tags.len()
            })
        });
        let is_structural = match (open(&dropped, 0), open(&new, 1)) {
            (0, 0) => true,
            (1, 0) => has_auxiliary && new.is_empty(),
            (0, 1) => has_auxiliary && dropped.is_empty(),
            _ => false,
        };
        // A word that is dropped and written again is only a missing link.
        let is_given = |form: &&Form| {
            let mut free = phrase.words.iter().zip(&is_free).filter(|(_, is_free)| **is_free);
            free.any(|(word, _)| word.translation == **form)
        };
        if !is_structural
            || new.iter().any(is_given)
            || !dropped.iter().chain(&new).all(|form| self.corpus.can_name(form))
            || new.iter().any(|form| self.corpus.spelling(form).is_some())
        {
            return None;
        }
        let lemmas = translated.iter().enumerate().map(|(index, slot)| match slot {
            Some(slot) => Lemma::Translation(*slot),
            None => {
                let replaced =
                    phrase.linked(index).find(|&slot| std::mem::take(&mut is_free[slot]));
                Lemma::Literal(phrase.target[index].form.lemma, replaced)
            }
        });
        Some(lemmas.collect())
    }

    fn draft(&self, phrase: &Phrase<'_>, lemmas: &[Lemma], donor: Option<usize>) -> Template {
        let slots = phrase.words.iter().enumerate().map(|(slot, Word { source, .. })| Slot {
            lemma: (!lemmas.contains(&Lemma::Translation(slot))).then_some(source.lemma),
            tags: source.tags.iter().copied().take(1).collect(),
            has_more: source.tags.len() > 1,
            restrictions: Vec::new(),
        });
        let template = Template { slots: slots.collect(), items: Vec::new() };
        let mut draft = Draft { morphology: self.morphology, words: phrase.words, donor, template };
        for (word, &lemma) in phrase.target.iter().zip(lemmas) {
            let inflection = match lemma {
                Lemma::Translation(slot) => {
                    let given = &phrase.words[slot].translation;
                    let wanted =
                        if self.sounds_alike(given, &word.form) { given } else { &word.form };
                    draft.reinflect(slot, &wanted.tags, word.is_joined)
                }
                Lemma::Literal(_, slot) => draft.list(slot, &word.form.tags),
            };
            draft.template.items.push(Item { lemma, inflection, is_joined: word.is_joined });
        }
        draft.finish()
    }
}

impl Draft<'_> {
    fn given(&self, slot: usize) -> &Tags {
        &self.words[slot].translation.tags
    }

    fn require(&mut self, slot: usize, tags: &[Key]) {
        self.template.slots[slot].restrict(Restriction::Any(tags.into()));
    }

    /// `tag` for a word of `category`: copied from the first of `slots` that has it, if it inflects.
    fn value(&mut self, tag: Key, category: Key, slots: [Option<usize>; 2]) -> Value {
        let attribute = self.morphology.attributes.of(tag);
        let values = attribute.map_or(&[][..], |each| self.morphology.inflecting(category, each));
        let slot = slots.into_iter().flatten().find(|&slot| self.given(slot).contains(&tag));
        match slot.zip(attribute).filter(|_| values.len() > 1 && values.contains(&tag)) {
            Some((slot, attribute)) => {
                self.require(slot, values);
                Value::Copy { slot, attribute }
            }
            None => Value::Tag(tag),
        }
    }

    fn list(&mut self, own: Option<usize>, wanted: &[Key]) -> Inflection {
        let values = wanted.iter().map(|&tag| self.value(tag, wanted[0], [own, self.donor]));
        Inflection::Listed(values.collect())
    }

    /// Turns the dictionary's tags for `slot` into the wanted ones.
    fn reinflect(&mut self, slot: usize, wanted: &[Key], is_joined: bool) -> Inflection {
        let (given, attributes) = (self.given(slot).clone(), &self.morphology.attributes);
        let changes = || given.iter().zip(wanted).filter(|(old, new)| old != new);
        let is_traded =
            |(&old, &new)| attributes.of(old).is_some_and(|a| Some(a) == attributes.of(new));
        if given.len() != wanted.len() || !changes().all(is_traded) {
            return self.list(Some(slot), wanted);
        }
        let (category, mut values) = (category(&given), Vec::new());
        let mut unusable = Tags::from_slice(self.morphology.unusable(category));
        for (&old, &new) in changes() {
            let value = self.value(new, category, [None, self.donor]);
            let is_rival = |tag: &Key| attributes.of(*tag) == attributes.of(old);
            let mut olds = Tags::new();
            if let Value::Copy { attribute, .. } = value {
                olds.extend_from_slice(self.morphology.inflecting(category, attribute));
                olds.extend(unusable.iter().copied().filter(is_rival));
            }
            self.require(
                slot,
                if olds.contains(&old) { &olds } else { std::slice::from_ref(&old) },
            );
            unusable.retain(|tag| !is_rival(tag));
            values.push(value);
        }
        // The tag that keeps a clitic from standing alone is the reason for joining it.
        for &tag in unusable.iter().filter(|tag| is_joined && given.contains(tag)) {
            self.require(slot, &[tag]);
        }
        unusable.retain(|tag| !given.contains(tag));
        if !unusable.is_empty() {
            self.template.slots[slot].restrict(Restriction::Not(unusable));
        }
        Inflection::Kept(values)
    }

    fn finish(mut self) -> Template {
        for (slot, word) in self.words.iter().enumerate() {
            let (items, attributes) = (&self.template.items, &self.morphology.attributes);
            let is_kept = items.iter().any(|item| {
                item.lemma == Lemma::Translation(slot)
                    && matches!(item.inflection, Inflection::Kept(_))
            });
            let is_copied = |tag: Key| {
                let copy = attributes.of(tag).map(|attribute| Value::Copy { slot, attribute });
                items.iter().flat_map(Item::values).any(|&value| Some(value) == copy)
            };
            let lost =
                word.translation.tags.iter().skip(1).filter(|&&tag| !is_kept && !is_copied(tag));
            for tag in lost.copied().collect::<Tags>() {
                self.require(slot, &[tag]);
            }
            // What the pattern can demand, it should: it then claims fewer words in vain.
            let Slot { tags, has_more, restrictions, .. } = &mut self.template.slots[slot];
            for &tag in word.source.tags.iter().skip(1) {
                if !restrictions.contains(&Restriction::Any([tag][..].into())) {
                    break;
                }
                tags.push(tag);
            }
            *has_more = tags.len() < word.source.tags.len();
        }
        self.template
    }
}

/// How many words at the edges of a template neither change nor take part in a change.
pub fn context(template: &Template) -> usize {
    let Template { slots, items } = template;
    let is_idle = |&(slot, index): &(usize, usize)| {
        let gives =
            |value: &Value| matches!(*value, Value::Copy { slot: donor, .. } if donor == slot);
        items[index] == Item::unchanged(slot)
            && !items.get(index + 1).is_some_and(|next| next.is_joined)
            && !items.iter().flat_map(Item::values).any(gives)
    };
    let before = (0..slots.len()).zip(0..items.len()).take_while(is_idle).count();
    before
        + (before..slots.len()).rev().zip((before..items.len()).rev()).take_while(is_idle).count()
}

/// A template that does the work of two which overlap in one word, if the first only looks at that
/// word. Without it, the first would take the word from the second.
pub fn chain(first: &Template, second: &Template) -> Option<Template> {
    let shared = first.slots.len() - 1;
    let (last, items) = first.items.split_last()?;
    if *last != Item::unchanged(shared) || shared == 0 || shared + second.slots.len() > MAX_PATTERN
    {
        return None;
    }
    // The second template sees to the tags that the word cannot be left with.
    let mut overlap = first.slots[shared].clone();
    overlap.restrictions.retain(|restriction| !matches!(restriction, Restriction::Not(_)));
    let mut slots = first.slots[..shared].to_vec();
    slots.extend(second.slots.iter().map(|slot| slot.shifted(shared)));
    slots[shared] = overlap.intersection(&slots[shared])?;
    let shifted = second.items.iter().map(|item| item.shifted(shared));
    Some(Template { slots, items: items.iter().cloned().chain(shifted).collect() })
}
