import HearthBase

/// A language, however a file or a person spells it: `de`, `ger`, `deu`, `de-AT`, `German` or `Deutsch`.
package struct Language: Hashable, Sendable {
    /// Of two letters where there is one.
    package let code: String

    /// Takes any code of two or three letters, since files may use one that the table lacks.
    package init?(_ text: some StringProtocol) {
        if let known = Language(known: text) {
            self = known
            return
        }
        let code = Self.primary(text)
        let isCode = (2...3).contains(code.count) && code.allSatisfy { $0.isASCII && $0.isLetter }
        guard isCode, code != "und" else { return nil }
        self.code = code
    }

    /// Takes only what the table has, for words in a file's name that may be anything.
    package init?(known text: some StringProtocol) {
        guard let row = Self.rows[Self.primary(text)] else { return nil }
        code = row[0]
    }

    /// In English.
    package var name: String { Self.rows[code]?[1] ?? code }

    private static func primary(_ text: some StringProtocol) -> String {
        String(text.trimmed.lowercased().prefix { $0 != "-" && $0 != "_" })
    }

    /// By each word of the row, in lower case. A row is the ISO 639-1 code, the English name and other spellings.
    private static let rows: [String: [String]] = {
        let table = """
            af Afrikaans afr; ar Arabic ara; bg Bulgarian bul; bn Bengali ben; bs Bosnian bos; ca Catalan cat català; \
            cs Czech cze ces čeština; cy Welsh wel cym; da Danish dan dansk; de German ger deu deutsch; \
            el Greek gre ell; en English eng; es Spanish spa español; et Estonian est; eu Basque baq eus; \
            fa Persian per fas farsi; fi Finnish fin suomi; fr French fre fra français; ga Irish gle; gl Galician glg; \
            he Hebrew heb iw; hi Hindi hin; hr Croatian hrv; hu Hungarian hun magyar; hy Armenian arm hye; \
            id Indonesian ind; is Icelandic ice isl; it Italian ita italiano; ja Japanese jpn; ka Georgian geo kat; \
            kn Kannada kan; ko Korean kor; lt Lithuanian lit; lv Latvian lav; mk Macedonian mac mkd; ml Malayalam mal; \
            mr Marathi mar; ms Malay may msa; nl Dutch dut nld nederlands; no Norwegian nor nb nob nn nno norsk; \
            pa Punjabi pan; pl Polish pol polski; pt Portuguese por pob português; ro Romanian rum ron; \
            ru Russian rus русский; sk Slovak slo slk; sl Slovenian slv; sq Albanian alb sqi; sr Serbian srp; \
            sv Swedish swe svenska; sw Swahili swa; ta Tamil tam; te Telugu tel; th Thai tha; tl Tagalog tgl fil; \
            tr Turkish tur türkçe; uk Ukrainian ukr; ur Urdu urd; vi Vietnamese vie; zh Chinese chi zho chs cht
            """
        let rows = table.split(separator: ";").map { $0.split(separator: " ").map(String.init) }
        return Dictionary(rows.flatMap { row in row.map { ($0.lowercased(), row) } }) { first, _ in first }
    }()
}
