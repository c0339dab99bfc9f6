"""The frame that every learner's tab shares: canvas, panels, judging and transport."""
