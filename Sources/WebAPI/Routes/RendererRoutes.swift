extension API {
    static let renderer: [any AnyOperation] = []
}
