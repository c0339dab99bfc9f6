from gui.widgets.basics import Caption


def test_a_caption_has_a_tooltip_whenever_it_is_cut(qtbot):
    caption = Caption()
    qtbot.addWidget(caption)
    caption.resize(600, 20)
    caption.show()
    caption.setText("<b>weight</b> in kilograms")
    assert not caption.toolTip()
    caption.resize(40, 20)
    qtbot.waitUntil(lambda: "&lt;b&gt;weight" in caption.toolTip())
    caption.resize(600, 20)
    qtbot.waitUntil(lambda: not caption.toolTip())
