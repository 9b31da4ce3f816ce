// What the page itself says, outside the program's canvas. The Japanese is model-made.

const TEXTS = {
  en: {
    noGraphics:
      "Shoal needs WebGL2, which this browser lacks or has switched off. Try another browser, or switch on its hardware acceleration.",
    notLoaded:
      "Shoal could not be loaded. Check the connection, and that the browser is up to date.",
    stopped: "Shoal has stopped. Start again, and it offers your last world.",
    reload: "Start again",
    rescue: "Download the world",
    needsPress: "This browser wants one more press for that.",
    chooseFile: "Choose a file",
    copyLink: "Copy the link",
    copyText: "Copy the text",
    fillScreen: "Full screen",
    noFullScreen:
      "This browser has no full screen here. On an iPhone, add Shoal to the Home Screen instead.",
    close: "Close",
    canvas: "Shoal. Tab goes through its controls. Escape and then Tab leaves it.",
  },
  ja: {
    noGraphics:
      "Shoal には WebGL2 が必要です。別のブラウザーを使うか、ハードウェアアクセラレーションを有効にしてください。",
    notLoaded: "Shoal を読み込めませんでした。接続と、ブラウザーが最新かどうかを確認してください。",
    stopped: "Shoal が停止しました。再起動すると前回の世界を復元できます。",
    reload: "再起動",
    rescue: "世界をダウンロード",
    needsPress: "このブラウザーでは、もう一度押す必要があります。",
    chooseFile: "ファイルを選ぶ",
    copyLink: "リンクをコピー",
    copyText: "テキストをコピー",
    fillScreen: "全画面表示",
    noFullScreen:
      "このブラウザーでは全画面表示を使えません。iPhone では Shoal をホーム画面に追加してください。",
    close: "閉じる",
    canvas: "Shoal。Tab で操作部品を移動します。Esc の後に Tab を押すと外へ出ます。",
  },
};

const language = new URLSearchParams(location.search).get("lang") ?? navigator.language;
export const texts = language.startsWith("ja") ? TEXTS.ja : TEXTS.en;
