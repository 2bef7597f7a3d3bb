extension API {
    static let remote: [any AnyOperation] = []
}
