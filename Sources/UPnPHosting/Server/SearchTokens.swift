import UPnPKit

/// The words of a ContentDirectory search. Spaces around operators and brackets are optional.
enum SearchToken: Equatable {
    case open, close
    /// A property, an operator or a keyword, in lower case.
    case word(String)
    /// What stood between quotes, with its escapes undone.
    case text(String)

    static func split(_ criteria: String) throws(UPnPFault) -> [SearchToken] {
        var tokens: [SearchToken] = []
        var rest = Array(criteria.utf8)[...]
        func isOperator(_ byte: UInt8) -> Bool { "=!<>".utf8.contains(byte) }
        while let first = rest.first {
            if first <= UInt8(ascii: " ") {
                rest.removeFirst()
            } else if first == UInt8(ascii: "(") || first == UInt8(ascii: ")") {
                tokens.append(rest.removeFirst() == UInt8(ascii: "(") ? .open : .close)
            } else if first == UInt8(ascii: "\"") {
                tokens.append(.text(try quoted(&rest)))
            } else {
                // A property may end in a qualifier with quotes of its own, as in upnp:artist[@role="Composer"].
                var isQualifier = false
                let word = rest.prefix { byte in
                    defer { isQualifier = byte == UInt8(ascii: "[") || isQualifier && byte != UInt8(ascii: "]") }
                    return isQualifier
                        || byte > UInt8(ascii: " ") && !"()\"".utf8.contains(byte)
                            && isOperator(byte) == isOperator(first)
                }
                rest = rest.dropFirst(word.count)
                tokens.append(
                    .word(String(decoding: word.filter { !" \"'".utf8.contains($0) }, as: UTF8.self).lowercased()))
            }
        }
        return tokens
    }

    private static func quoted(_ rest: inout ArraySlice<UInt8>) throws(UPnPFault) -> String {
        rest.removeFirst()
        var text: [UInt8] = []
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "\"") { return String(decoding: text, as: UTF8.self) }
            let isEscape = byte == UInt8(ascii: "\\") && rest.first.map("\\\"".utf8.contains) == true
            text.append(isEscape ? rest.removeFirst() : byte)
        }
        throw .badSearch("a string is not closed")
    }
}

extension UPnPFault {
    static func badSearch(_ reason: String) -> UPnPFault { UPnPFault(708, "Invalid search criteria: \(reason)") }
}
