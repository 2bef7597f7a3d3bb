extension API {
    static let server: [any AnyOperation] = []
}
