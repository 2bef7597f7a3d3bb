extension API {
    static let playback: [any AnyOperation] = []
}
