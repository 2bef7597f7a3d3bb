/// The inputs, whose identifiers stay as they are while apps and favourites come and go.
extension SavedAccessory {
    /// An accessory may have 100 services.
    static let mostInputs = 90
    private static let mostRemembered = 1_000

    var presentInputs: [SavedInput] { inputs.filter(\.isPresent) }

    /// - Parameter found: The most wanted first. Where they are too many, those that it has already keep their places.
    mutating func takeInputs(_ found: [ApplianceInput]) {
        let present = Set(presentInputs.map(\.key))
        let ranked = found.filter { present.contains($0.key) } + found.filter { !present.contains($0.key) }
        for index in inputs.indices { inputs[index].isPresent = false }
        for input in ranked.prefix(Self.mostInputs) {
            if let index = inputs.firstIndex(where: { $0.key == input.key }) {
                inputs[index].isPresent = true
                inputs[index].name = input.name
            } else {
                let identifier = (inputs.last?.identifier ?? 0) + 1
                inputs.append(
                    SavedInput(identifier: identifier, key: input.key, name: input.name, isSocket: input.isSocket))
            }
        }
        while inputs.count > Self.mostRemembered, let oldest = inputs.firstIndex(where: { !$0.isPresent }) {
            inputs.remove(at: oldest)
        }
    }

    /// The identifiers of the present inputs: as a controller has sorted them, and then any newer ones.
    var inputOrder: [Int] {
        let present = presentInputs.map(\.identifier)
        let sorted = (displayOrder ?? []).filter(present.contains)
        return sorted + present.filter { !sorted.contains($0) }
    }
}
