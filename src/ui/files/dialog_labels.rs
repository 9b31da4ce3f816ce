//! The file dialog's labels, in the player's language.

use egui_file_dialog::FileDialogLabels;

use crate::text::Language;

pub(super) fn labels(language: Language) -> FileDialogLabels {
    let with_icon = |icon: char, id: &'static str| format!("{icon}  {}", language.say(id));
    FileDialogLabels {
        cancel: language.say("button-cancel"),
        overwrite: language.say("browse-overwrite"),
        reload: with_icon('⟲', "browse-reload"),
        working_directory: with_icon('↗', "browse-working-folder"),
        select_all: with_icon('🗐', "action-select-all"),
        show_hidden: language.say("browse-show-hidden"),
        show_system_files: language.say("browse-show-system-files"),
        heading_pinned: language.say("browse-pinned"),
        heading_places: language.say("browse-places"),
        heading_devices: language.say("browse-devices"),
        heading_removable_devices: language.say("browse-removable-devices"),
        home_dir: with_icon('🏠', "browse-home"),
        desktop_dir: with_icon('🖵', "browse-desktop"),
        documents_dir: with_icon('🗐', "browse-documents"),
        downloads_dir: with_icon('📥', "browse-downloads"),
        audio_dir: with_icon('🎵', "browse-audio"),
        pictures_dir: with_icon('🖼', "browse-pictures"),
        videos_dir: with_icon('🎞', "browse-videos"),
        pin_folder: language.say("browse-pin-folder"),
        unpin_folder: language.say("browse-unpin-folder"),
        rename_pinned_folder: language.say("browse-rename-pinned-folder"),
        selected_file: language.say("browse-selected-file"),
        file_name: language.say("browse-file-name"),
        file_filter_all_files: language.say("browse-file-filter-all-files"),
        save_extension_any: language.say("browse-save-extension-any"),
        open_button: language.say("browse-open-button"),
        save_button: language.say("browse-save-button"),
        cancel_button: language.say("button-cancel"),
        overwrite_file_modal_text: language.say("browse-overwrite-file-modal-text"),
        err_empty_folder_name: language.say("browse-err-empty-folder-name"),
        err_empty_file_name: language.say("browse-err-empty-file-name"),
        err_directory_exists: language.say("browse-err-folder-exists"),
        err_file_exists: language.say("browse-err-file-exists"),
        // The rest are for choosing folders or several files, which Shoal never asks for.
        ..FileDialogLabels::default()
    }
}
