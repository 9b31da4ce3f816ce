//! Asks a desktop whether the player wants less motion, and larger text.

use std::time::Duration;

use bevy::prelude::*;

use super::SystemWishes;

pub(crate) fn plugin(app: &mut App) {
    const PATIENCE: Duration = Duration::from_millis(200);
    // Another program tells the size of text, and must not hold up the window if it hangs.
    let (sender, answer) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(text_scale()).is_ok());
    // macOS answers only on the main thread.
    let preferences = mundy::Preferences::once_blocking(mundy::Interest::ReducedMotion, PATIENCE);
    app.insert_resource(SystemWishes {
        less_motion: preferences.is_some_and(|it| it.reduced_motion.is_reduce()),
        text_scale: answer.recv_timeout(PATIENCE).ok().flatten().unwrap_or(1.0),
    });
}

/// The "Large text" of GNOME and of the desktops that share its settings.
#[cfg(target_os = "linux")]
fn text_scale() -> Option<f32> {
    // On X11 it is part of the display's scale already.
    std::env::var_os("WAYLAND_DISPLAY").filter(|display| !display.is_empty())?;
    let question = ["get", "org.gnome.desktop.interface", "text-scaling-factor"];
    let answer = std::process::Command::new("gsettings").args(question).output().ok()?;
    String::from_utf8(answer.stdout).ok()?.trim().parse().ok()
}

/// The "Text size" among the settings for accessibility.
#[cfg(windows)]
fn text_scale() -> Option<f32> {
    let key = windows_registry::CURRENT_USER.open(r"Software\Microsoft\Accessibility").ok()?;
    Some(key.get_u32("TextScaleFactor").ok()? as f32 / 100.0)
}

/// macOS has a size of text only for Apple's own programs.
#[cfg(not(any(target_os = "linux", windows)))]
fn text_scale() -> Option<f32> {
    None
}
