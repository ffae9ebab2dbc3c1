//! The sign-in page. It is plain HTML, which loads no WASM and shows nothing of the user's.

use leptos::prelude::*;

use crate::model::Language;

pub enum SignInState {
    Needed,
    Expired,
    /// The page's script stores the key, and goes on to the Workspace.
    Done {
        key: String,
    },
}

#[component]
pub fn SignIn(language: Language, state: SignInState) -> impl IntoView {
    let text = |key| language.message(key, &Default::default());
    let title = match state {
        SignInState::Needed => text("sign-in-title"),
        SignInState::Expired => text("sign-in-expired"),
        SignInState::Done { key } => {
            return view! { <main class="empty sign-in" data-key=key><h1>{text("sign-in-done")}</h1></main> }
                .into_any();
        }
    };
    view! {
        <main class="empty sign-in">
            <p class="brand">"AgentHub"</p>
            <h1>{title}</h1>
            <p>{text("sign-in-text")}</p>
            <code class="command">"agenthub open"</code>
            // An installed app has no address bar to open a link in.
            <form action="/signin">
                <input type="text" name="code" required autocomplete="off" placeholder=text("sign-in-paste") aria-label=text("sign-in-paste") />
                <button type="submit">{text("sign-in")}</button>
            </form>
        </main>
    }
    .into_any()
}
