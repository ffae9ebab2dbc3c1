//! The one way that a view shows data which is loading, or failed to.

use leptos::prelude::*;
use leptos_fluent::move_tr;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ErrorText;
use crate::ui::calls::Answer;

pub fn loaded<T>(resource: Resource<Answer<T>>, show: impl Fn(T) -> AnyView + Send + Sync + 'static) -> AnyView
where
    T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let content = move || {
        resource.get().map(|answer| match answer {
            Ok(value) => show(value),
            Err(problem) => view! {
                <ErrorText problem=Some(problem) />
                <button type="button" on:click=move |_| resource.refetch()>{move_tr!("retry")}</button>
            }
            .into_any(),
        })
    };
    pending(ViewFn::from(content))
}

fn pending(content: ViewFn) -> AnyView {
    view! { <Transition fallback=|| view! { <p class="hint">{move_tr!("loading")}</p> }>{move || content.run()}</Transition> }.into_any()
}

/// The same, for what only the browser asks for.
pub fn answered<T: Clone + Send + Sync + 'static>(
    answer: ReadSignal<Option<Answer<T>>>,
    show: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    let content = move || match answer.get() {
        None => view! { <p class="hint">{move_tr!("loading")}</p> }.into_any(),
        Some(Ok(value)) => show(value),
        Some(Err(problem)) => view! { <ErrorText problem=Some(problem) /> }.into_any(),
    };
    content.into_any()
}
