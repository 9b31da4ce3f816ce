# Links and stamps, in Fluent's syntax.

failure-stamp = The stamp failed: { $cause }

form-link = Open a link
form-link-hint = Paste it here
form-too-long = Too large for a link
form-too-long-why = This world would take { $count } characters, and messages cut a link of over { $limit }. Send it as a file instead.
form-too-long-start = Copy a link to its start instead
form-no-drawing = This link leaves out your drawing
form-no-drawing-why = It starts the scene afresh with your settings, and has nothing that you have drawn or added since the scene was opened or saved.
form-no-drawing-moment = Link to the world as it is now
form-no-drawing-start = Leave the drawing out

menu-link-moment = Copy link: this world, as it is now
menu-link-start = Copy link: only the scene and its settings
menu-link-open = Open a link…

news-link-copied = The link is copied
news-link-opened = The link is open. File, Back to the previous world brings your own back.
news-link-local = The link is copied. Others can paste it into Shoal; this build knows no public page for their browsers.
news-link-in-address = The browser would not copy the link. Copy it from the address bar.
news-no-stamps = This window keeps no files, and so no stamps.
news-kept = Kept "{ $name }" under Stamps.

stamp-keep-as = Keep as a stamp…
stamp-list = Stamps
stamp-none = Select something and keep it as a stamp.
stamp-title = Keep as a stamp
stamp-name = Its name
stamp-taken = There is a stamp of that name already.
stamp-rule = Letters, digits, spaces and dashes.
stamp-keep = Keep
stamp-delete = Delete "{ $name }" for good
