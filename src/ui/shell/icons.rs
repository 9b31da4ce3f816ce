//! The icons that the interface uses. The icon font is cut down to these, which makes the web
//! page's download smaller.

egui_phosphor::subset! {
    pub(crate) mod used {
        use regular::{
            ARROWS_OUT, ARROWS_OUT_CARDINAL, ARROW_CLOCKWISE, ARROW_COUNTER_CLOCKWISE,
            ARROW_DOWN, ARROW_FAT_DOWN, ARROW_LEFT, ARROW_RIGHT, ARROW_UP, ARROW_U_UP_LEFT,
            ARROW_U_UP_RIGHT, BOMB, CARET_DOWN, CHECK, CIRCLE, CLIPBOARD, CLOCK_COUNTER_CLOCKWISE,
            COPY, DIAMOND, DOWNLOAD_SIMPLE, DROP, ERASER, EXPORT, EYEDROPPER, FAN, FAST_FORWARD,
            FISH, FISH_SIMPLE, FLAG,
            FLAME, FLASK, FLIP_HORIZONTAL, GAUGE, GRADUATION_CAP, HAND_GRABBING, HAND_POINTING, LAYOUT,
            LIGHTNING, LINE_SEGMENT, LINK_SIMPLE, LIST, LOCK, LOCK_OPEN, MAGNET, MAGNIFYING_GLASS,
            MAGNIFYING_GLASS_MINUS, MINUS, PAINT_BUCKET, PAUSE, PENCIL_SIMPLE, PLAY, PLUS, PUSH_PIN,
            PUZZLE_PIECE, RECTANGLE, SCISSORS, SELECTION, SHUFFLE, SKIP_BACK, SKIP_FORWARD, SLIDERS_HORIZONTAL,
            SNOWFLAKE, SPEAKER_HIGH, SPEAKER_SLASH, SPRAY_BOTTLE, SQUARE, SQUARES_FOUR, TOOLBOX, TRASH, TROPHY, WARNING,
            WAVES, WAVE_TRIANGLE, X
        };
    }
}

/// The icon with this name. A kind of device names its icon by a string, because devices cannot
/// import from the interface, and also exist in builds without it.
pub(crate) fn icon_named(name: &str) -> &'static str {
    match name {
        "drop" => used::regular::DROP,
        "gauge" => used::regular::GAUGE,
        "lightning" => used::regular::LIGHTNING,
        "fan" => used::regular::FAN,
        _ => used::regular::PUZZLE_PIECE,
    }
}
