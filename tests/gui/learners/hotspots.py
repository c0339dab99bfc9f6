def hotspot(diagram, mark=None, tip=None):
    diagram.grab()
    return next(spot.rect.center() for spot in diagram.hotspots if (spot.mark == mark if mark else spot.tip == tip))
