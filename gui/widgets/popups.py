"""Menus that are made when they are wanted, and are deleted as they close."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def open_under(control: QWidget, menu: QMenu) -> None:
    menu.popup(control.mapToGlobal(control.rect().bottomLeft()))
