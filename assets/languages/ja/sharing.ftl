# The Japanese of en/sharing.ftl. A language model made this translation, and no native speaker has checked it.

failure-stamp = スタンプの操作に失敗しました：{ $cause }

form-link = リンクを開く
form-link-hint = ここに貼り付け
form-too-long = リンクには大きすぎます
form-too-long-why = この世界は { $count } 文字になります。{ $limit } 文字を超えるリンクは途中で切れるため、ファイルで送ってください。
form-too-long-start = 代わりに最初の状態へのリンクをコピー
form-no-drawing = このリンクに描いたものは入りません
form-no-drawing-why = 今の設定でシーンを最初から始めます。シーンを開くか保存した後に描いたものや追加したものは入りません。
form-no-drawing-moment = 今の世界へのリンクにする
form-no-drawing-start = 描いたものを入れずにコピー

menu-link-moment = リンクをコピー：今の世界をそのまま
menu-link-start = リンクをコピー：シーンと設定だけ
menu-link-open = リンクを開く…

news-link-copied = リンクをコピーしました
news-link-opened = リンクを開きました。ファイルの「前の世界に戻る」で自分の世界に戻れます。
news-link-local = リンクをコピーしました。このビルドには公開ページがないため、Shoal に貼り付けて開きます。
news-link-in-address = コピーできませんでした。アドレスバーからリンクをコピーしてください。
news-no-stamps = このウィンドウはファイルを保存しないため、スタンプは使えません。
news-kept = 「{ $name }」をスタンプに保存しました。

stamp-keep-as = スタンプとして保存…
stamp-list = スタンプ
stamp-none = 範囲を選んで、スタンプとして保存しましょう。
stamp-title = スタンプとして保存
stamp-name = 名前
stamp-taken = 同じ名前のスタンプがすでにあります。
stamp-rule = 文字・数字・空白・ハイフンが使えます。
stamp-keep = 保存
stamp-delete = 「{ $name }」を完全に削除
