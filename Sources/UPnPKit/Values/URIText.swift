import HearthBase

extension String {
    /// Whether it begins with a scheme, such as `http:` or `x-rincon:`, unlike a path or prose.
    var isURI: Bool {
        guard let (scheme, _) = split(once: ":"), scheme.first?.isLetter == true else { return false }
        return scheme.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "+-.".contains($0)) }
    }
}
