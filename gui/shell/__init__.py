"""The program itself: the main window, its menus and the list of tabs."""
