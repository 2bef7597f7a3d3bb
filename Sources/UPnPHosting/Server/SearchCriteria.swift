import HearthBase
import MediaLibrary
import UPnPKit

/// Reads ContentDirectory's search grammar, in which `and` binds tighter than `or`.
struct SearchCriteria {
    private static let deepest = 16
    private static let mostComparisons = 64

    private var tokens: ArraySlice<SearchToken>
    private var comparisons = 0

    static func parse(_ criteria: String) throws(UPnPFault) -> Filter {
        guard criteria.utf8.count <= 8_192 else { throw .badSearch("longer than the limit of 8 KB") }
        var parser = SearchCriteria(tokens: try SearchToken.split(criteria)[...])
        guard !parser.tokens.isEmpty else { return .everything }
        let filter = try parser.alternatives(depth: 0)
        guard parser.tokens.isEmpty else { throw .badSearch("`and` or `or` is missing") }
        return filter
    }

    private mutating func alternatives(depth: Int) throws(UPnPFault) -> Filter {
        guard depth <= Self.deepest else { throw .badSearch("brackets nest deeper than the limit of \(Self.deepest)") }
        var any: [Filter] = []
        repeat {
            var all: [Filter] = []
            repeat { all.append(try term(depth: depth)) } while take(.word("and"))
            any.append(all.count == 1 ? all[0] : .all(all))
        } while take(.word("or"))
        return any.count == 1 ? any[0] : .any(any)
    }

    private mutating func term(depth: Int) throws(UPnPFault) -> Filter {
        if take(.word("*")) { return .everything }
        if take(.open) {
            let inner = try alternatives(depth: depth + 1)
            guard take(.close) else { throw .badSearch("a bracket is not closed") }
            return inner
        }
        comparisons += 1
        guard comparisons <= Self.mostComparisons else {
            throw .badSearch("more than the limit of \(Self.mostComparisons) comparisons")
        }
        guard case .word(let name) = tokens.popFirst(), case .word(let verb) = tokens.popFirst() else {
            throw .badSearch("a property and an operator are expected")
        }
        let property = SearchProperty(name)
        switch (verb, tokens.popFirst()) {
        case ("exists", .word("true")), ("exists", .text("true")): return property.exists
        case ("exists", .word("false")), ("exists", .text("false")): return .not(property.exists)
        case ("!=", .text(let value)): return .all([property.exists, .not(property.compare(.equals, value))])
        case ("doesnotcontain", .text(let value)):
            return .all([property.exists, .not(property.compare(.contains, value))])
        case ("derivedfrom", .text(let value)):
            return .any([property.compare(.equals, value), property.compare(.startsWith, value + ".")])
        case (_, .text(let value)):
            guard let comparison = Self.comparisons[verb] else { throw .badSearch("\(verb) is not an operator") }
            return property.compare(comparison, value)
        default: throw .badSearch("\(verb) lacks its value")
        }
    }

    private mutating func take(_ token: SearchToken) -> Bool { tokens.first == token && tokens.popFirst() != nil }

    private static let comparisons: [String: Filter.Comparison] = [
        "=": .equals, "contains": .contains, "startswith": .startsWith,
        "<": .less, "<=": .lessOrEqual, ">": .greater, ">=": .greaterOrEqual,
    ]
}

extension [SortKey] {
    /// Reads `+upnp:album,-dc:date`. Unknown properties are ignored, since TVs send their own.
    init(criteria: String) throws(UPnPFault) {
        self = []
        for part in criteria.split(separator: ",").compactMap(\.trimmed.nonEmpty) {
            let name = part.first == "+" || part.first == "-" ? part.dropFirst() : part[...]
            let beginsLikeProperty = name.first?.isLetter == true || name.first == "@"
            guard beginsLikeProperty, !name.contains(" ") else {
                throw UPnPFault(709, "Invalid sort criteria: \(part.prefix(100)) is not a property")
            }
            guard case .field(let field) = SearchProperty(name.lowercased()), !contains(where: { $0.field == field })
            else { continue }
            append(SortKey(field, isAscending: part.first != "-"))
        }
    }
}
