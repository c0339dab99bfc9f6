"""In place of PyInstaller's hook, which packs every plugin and all the libraries that they need."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

from scripts.bundle.contents import is_wanted_plugin

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(path, folder) for path, folder in binaries if "plugins" not in folder or is_wanted_plugin(path)]
