extension API {
    static let screens: [any AnyOperation] = []
}
