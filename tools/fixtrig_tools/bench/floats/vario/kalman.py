"""A linear Kalman filter, with one sensor."""

from .matrix import Matrix


class KalmanFilter:
    def __init__(
        self,
        transition: Matrix,
        control: Matrix,
        observation: Matrix,
        process_noise: Matrix,
        sensor_noise: float,
    ) -> None:
        self.transition = transition
        self.control = control
        self.observation = observation
        self.process_noise = process_noise
        self.sensor_noise = sensor_noise
        self.identity = Matrix.identity(transition.rows)
        self.state = Matrix(transition.rows, 1)
        self.covariance = Matrix.identity(transition.rows)

    def predict(self, inputs: Matrix) -> None:
        f = self.transition
        self.state = f @ self.state + self.control @ inputs
        self.covariance = f @ self.covariance @ f.transposed + self.process_noise

    def correct(self, reading: float) -> None:
        h = self.observation
        residual = reading - (h @ self.state)[0, 0]
        shared = self.covariance @ h.transposed
        variance = (h @ shared)[0, 0] + self.sensor_noise
        gain = shared * (1 / variance)
        self.state = self.state + gain * residual
        self.covariance = (self.identity - gain @ h) @ self.covariance
