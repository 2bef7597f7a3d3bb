extension CommandGroup {
    static let screens = CommandGroup(title: "Screens", commands: [.share, .watch])
}
